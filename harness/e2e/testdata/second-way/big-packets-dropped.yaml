apiVersion: unkind/v1
kind: Scenario
name: big-packets-dropped
summary: the worker drops packets above 1400 bytes
environment:
  nodes: [{name: cp1, role: control-plane}, {name: worker1, role: worker}]
faults:
  - {node: worker1, run: iptables -t raw -I PREROUTING -i eth0 -m length --length 1401:1500 -j DROP}
symptoms:
  - command: {run: 'busybox ping -c 1 -W 1 -s $(($(cat /sys/class/net/eth0/mtu) - 28)) worker1', fails: true}
findings: [{id: mtu-mismatch}]
