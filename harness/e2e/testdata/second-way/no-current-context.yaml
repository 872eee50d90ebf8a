apiVersion: unkind/v1
kind: Scenario
name: no-current-context
summary: root's kubeconfig has no current context
faults:
  - run: kubectl config unset current-context
symptoms:
  - command: {run: kubectl get nodes, fails: true, output: 'localhost:8080.* refused'}
findings: [{id: kubeconfig-missing, node: cp1}]
