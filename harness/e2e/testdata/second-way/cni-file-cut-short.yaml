apiVersion: unkind/v1
kind: Scenario
name: cni-file-cut-short
summary: the pod network's configuration is cut short
faults:
  - run: truncate --size 100 /etc/cni/net.d/*.conflist; systemctl restart containerd
symptoms:
  - node: {ready: false, message: 'cni plugin not initialized'}
findings: [{id: cni-not-installed, node: cp1}]
