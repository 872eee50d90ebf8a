apiVersion: unkind/v1
kind: Scenario
name: flannel-overlay-port-blocked
summary: a worker's firewall drops flannel's VXLAN port, so its pods reach none on other nodes
source: https://github.com/flannel-io/flannel/blob/master/Documentation/troubleshooting.md#firewalls
tags: [ci, network, firewall, cni]
environment:
  cni: flannel
  nodes:
    - {name: cp1, role: control-plane}
    - {name: worker1, role: worker}
  setup:
    - node: cp1
      run: |
        kubectl run web --image unkind.test/busybox:1 --overrides '{"spec": {"nodeName": "cp1"}}' -- httpd -f -p 8080 -h /etc
        kubectl run client --image unkind.test/busybox:1
        kubectl wait --for condition=Ready --timeout 5m pod/web pod/client
faults:
  - node: worker1
    firewall: {chain: INPUT, action: DROP, protocol: udp, port: 8472}
symptoms:
  - command:
      node: cp1
      run: kubectl exec client -- wget -qO- -T 2 "http://$(kubectl get pod web -o jsonpath={.status.podIP}):8080/hostname"
      fails: true
      output: download timed out
findings:
  - {id: overlay-port-blocked}
wrongFixes:
  # VXLAN is UDP.
  - node: worker1
    run: iptables -I INPUT -p tcp --dport 8472 -j ACCEPT
    undo: iptables -D INPUT -p tcp --dport 8472 -j ACCEPT
