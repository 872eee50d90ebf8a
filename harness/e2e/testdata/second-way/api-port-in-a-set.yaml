apiVersion: unkind/v1
kind: Scenario
name: api-port-in-a-set
summary: an nftables set closes the API server to the worker
environment:
  nodes: [{name: cp1, role: control-plane}, {name: worker1, role: worker}]
faults:
  - node: cp1
    run: |
      nft 'add table inet guard; add set inet guard closed { type inet_service; elements = { 6443 }; }
        add chain inet guard in { type filter hook input priority 0; }; add rule inet guard in iifname eth0 tcp dport @closed drop'
symptoms:
  - command: {node: worker1, run: curl -sSk --connect-timeout 1 https://cp1:6443/healthz, fails: true}
findings: [{id: firewall-blocks-port, node: cp1}]
