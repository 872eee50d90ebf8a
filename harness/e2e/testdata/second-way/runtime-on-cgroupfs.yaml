apiVersion: unkind/v1
kind: Scenario
name: runtime-on-cgroupfs
summary: containerd, not the kubelet, has the other cgroup driver
faults:
  - file: {path: /etc/containerd/config.toml, replace: 'SystemdCgroup = true', with: 'SystemdCgroup = false'}
  - service: {name: containerd, state: restarted}
symptoms:
  - command: {run: crictl info, output: '"SystemdCgroup": false'}
findings: [{id: cgroup-driver-mismatch, node: cp1}]
