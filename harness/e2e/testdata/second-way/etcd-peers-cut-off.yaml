apiVersion: unkind/v1
kind: Scenario
name: etcd-peers-cut-off
summary: one control plane's firewall drops etcd's peer traffic
environment:
  nodes: [{name: cp1, role: control-plane}, {name: cp2, role: control-plane}]
faults:
  - node: cp2
    run: iptables -I INPUT -p tcp --dport 2380 -j DROP; iptables -I OUTPUT -p tcp --dport 2380 -j DROP
symptoms:
  - command: {run: curl -sS -m 3 http://127.0.0.1:2381/health, output: 'NO LEADER'}
findings: [{id: firewall-blocks-port, node: cp2}]
