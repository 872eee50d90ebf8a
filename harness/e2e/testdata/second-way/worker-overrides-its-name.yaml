apiVersion: unkind/v1
kind: Scenario
name: worker-overrides-its-name
summary: a joined worker's kubelet is told to use the control plane's name
environment:
  nodes: [{name: cp1, role: control-plane}, {name: worker1, role: worker}]
faults:
  - {node: worker1, file: {path: /etc/default/kubelet, content: "KUBELET_EXTRA_ARGS=--hostname-override=cp1\n"}}
  - {node: worker1, service: {name: kubelet, state: restarted}}
symptoms:
  - log: {node: worker1, unit: kubelet, matches: 'forbidden'}
findings: [{id: duplicate-node-name, node: worker1}]
