apiVersion: unkind/v1
kind: Scenario
name: certificate-reissued-without-address
summary: the API server's certificate is issued again for another address
faults:
  - run: |
      rm /etc/kubernetes/pki/apiserver.{crt,key}
      kubeadm init phase certs apiserver --kubernetes-version "$(kubeadm version -o short)" --apiserver-advertise-address 192.0.2.99 --service-cidr 10.96.0.0/16
symptoms:
  - command: {run: kubectl get nodes, fails: true, output: 'certificate is valid for .*, not 192.0.2.11'}
findings: [{id: certificate-san-missing, node: cp1}]
