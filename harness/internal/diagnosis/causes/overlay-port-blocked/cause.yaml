id: overlay-port-blocked
title: the CNI's traffic between nodes is blocked
doc: >-
  Pods reach each other on one node and not across nodes, because a firewall or a security group drops the CNI's own
  traffic. That is UDP 8472 for flannel and Cilium, and for Calico UDP 4789, or TCP 179 and IP protocol 4. Calico also
  says "BGP not established" when it has chosen the wrong interface.
fix: >-
  Allow those ports and protocols between all nodes, in the hosts' firewalls and in the network.
lookAlikes: [wrong-node-address, firewall-blocks-port, mtu-mismatch]
next:
  - nc -vz -w3 OTHER_NODE 179
  - tcpdump -ni any udp port 8472 or udp port 4789 or proto 4
  - 'firewall-cmd --list-all; ufw status'

needs: [interfaces, nodes, probes]
reads: [firewall, units]
requires: [node-traffic]
breaks: [pod-network]
everywhere: true

messages:
  - says: ['[ufw block]', final_reject, '_public_reject']
    and: 'dpt=(?:8472|4789|179|6081|6783|6784|51820)\b|proto=4\b'
  - suggests: [no route to host, i/o timeout, connection timed out]
    and: ':(?:179|6783|4240)\b.{0,60}(?:no route|timeout|timed out)|port (?:179|6783)\b|(?:mesh|node)_\d+_\d+.*(?:no route|timed out)'
    reportsOnly: true
  - suggests: [bgp not established]
    with: 'status: active|firewalld.{0,30}(?:\(running\)|is active)|179/tcp +filtered'
    reportsOnly: true
  - hints: [bgp not established]
