apiVersion: unkind/v1
kind: Scenario
name: hosts-file-unread
summary: nsswitch.conf leaves out the hosts file
faults:
  - file: {path: /etc/nsswitch.conf, replace: '^hosts:.*', with: 'hosts: dns'}
symptoms:
  - command: {run: "python3 -c 'import socket; socket.create_connection((\"localhost\", 10248))'", fails: true}
findings: [{id: localhost-not-ipv4-loopback, node: cp1}]
