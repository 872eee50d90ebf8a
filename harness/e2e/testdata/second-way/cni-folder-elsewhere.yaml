apiVersion: unkind/v1
kind: Scenario
name: cni-folder-elsewhere
summary: containerd reads an empty folder for the pod network
faults:
  - file: {path: /etc/containerd/config.toml, replace: 'conf_dir = .*', with: 'conf_dir = "/var/lib/agent/cni"'}
  - service: {name: containerd, state: restarted}
symptoms:
  - node: {ready: false, message: 'cni plugin not initialized'}
findings: [{id: cni-not-installed, node: cp1}]
