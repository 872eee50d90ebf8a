apiVersion: unkind/v1
kind: Scenario
name: port-53-dropped
summary: the node drops every forwarded DNS query, to CoreDNS too
faults:
  - firewall: {chain: FORWARD, port: 53}
symptoms:
  - dns: {name: www.outside.test., resolves: false}
findings: [{id: dns-upstream-unreachable}]
