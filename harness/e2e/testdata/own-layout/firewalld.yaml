apiVersion: unkind/v1
kind: Scenario
name: own-layout-firewalld
summary: firewalld has lost the kubelet's port
environment:
  runtime: containerd@2
  nodes:
    - {name: cp1, role: control-plane}
    - {name: worker1, role: worker, packages: [firewalld]}
  files: [{path: /usr/local/bin/layout, from: layout.sh, mode: "0755"}]
  setup:
    - when: before-install
      node: worker1
      run: |
        systemctl is-system-running --wait || true
        systemctl restart firewalld
        firewall-cmd --permanent --add-port=10250/tcp --add-port=9100/tcp
        firewall-cmd --permanent --zone=trusted --add-source=10.244.0.0/16
        firewall-cmd --permanent --new-policy=pods
        firewall-cmd --permanent --policy=pods --add-ingress-zone=public
        firewall-cmd --permanent --policy=pods --add-egress-zone=trusted
        firewall-cmd --permanent --policy=pods --set-target=ACCEPT
        firewall-cmd --reload
    - {role: all, run: layout}
faults:
  - node: worker1
    run: firewall-cmd --permanent --remove-port=10250/tcp && firewall-cmd --remove-port=10250/tcp
  # The API server would go on using the connection that it has.
  - {node: cp1, run: 'ss --kill dst worker1:10250 || true'}
  - {node: worker1, service: {name: kubelet, state: restarted}}
symptoms:
  - command:
      run: kubectl get --request-timeout 5s --raw /api/v1/nodes/worker1/proxy/healthz
      fails: true
      output: ':10250: connect: no route to host'
findings:
  - {id: firewall-blocks-port, node: worker1}
