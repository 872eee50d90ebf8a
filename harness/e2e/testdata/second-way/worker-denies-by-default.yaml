apiVersion: unkind/v1
kind: Scenario
name: worker-denies-by-default
summary: the worker accepts only replies, loopback and pings
environment:
  nodes: [{name: cp1, role: control-plane}, {name: worker1, role: worker}]
faults:
  - node: worker1
    run: |
      iptables -A INPUT -i lo -j ACCEPT
      iptables -A INPUT -p icmp -j ACCEPT
      iptables -A INPUT -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT
      iptables -P INPUT DROP
symptoms:
  - command: {run: curl -sSk --connect-timeout 1 https://worker1:10250/healthz, fails: true}
findings: [{id: firewall-blocks-port, node: worker1}]
