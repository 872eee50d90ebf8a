apiVersion: unkind/v1
kind: Scenario
name: runtime-on-cgroupfs
summary: containerd, not the kubelet, has the other cgroup driver, so a new container runs outside its pod's cgroup
faults:
  - file: {path: /etc/containerd/config.toml, replace: 'SystemdCgroup = true', with: 'SystemdCgroup = false'}
  - service: {name: containerd, state: restarted}
symptoms:
  - command:
      run: |
        pod=where-$RANDOM
        kubectl run $pod --image unkind.test/busybox:1 --restart Never -- sleep 1$RANDOM
        kubectl wait pod $pod --for condition=Ready --timeout 20s
        cat /proc/"$(pgrep --newest --full '^sleep 1[0-9]+$')"/cgroup
      # systemd's slice:prefix:name, taken for the name of one folder
      output: 'kubepods[^/]*\.slice:cri-containerd:'
findings: [{id: cgroup-driver-mismatch, node: cp1}]
