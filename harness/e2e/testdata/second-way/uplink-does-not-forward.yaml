apiVersion: unkind/v1
kind: Scenario
name: uplink-does-not-forward
summary: forwarding is off on the worker's uplink alone
environment:
  nodes: [{name: cp1, role: control-plane}, {name: worker1, role: worker}]
faults:
  - {node: worker1, sysctl: {net.ipv4.conf.eth0.forwarding: 0}}
symptoms:
  - dns: {name: kubernetes.default.svc.cluster.local., node: worker1, resolves: false}
findings: [{id: ip-forward-disabled, node: worker1}]
