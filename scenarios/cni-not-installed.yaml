apiVersion: unkind/v1
kind: Scenario
name: cni-not-installed
summary: the node has no CNI configuration, and is NotReady
source: https://github.com/jonlangemak/ansible_kubernetes/issues/6
tags: [cni]
environment:
  cni: bridge
faults:
  - run: rm /etc/cni/net.d/*; systemctl restart containerd
symptoms:
  - node: {ready: false, message: 'cni plugin not initialized'}
findings:
  - {id: cni-not-installed, node: cp1}
wrongFixes:
  - run: kubectl taint nodes cp1 node.kubernetes.io/not-ready- || true
    undo: 'true'
