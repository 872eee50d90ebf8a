apiVersion: unkind/v1
kind: Scenario
name: etcd-manifest-moved
summary: the only etcd member's manifest is moved away
faults:
  - run: mv /etc/kubernetes/manifests/etcd.yaml /root/; while pgrep -x etcd; do sleep 0.2; done
symptoms:
  - command: {run: kubectl get nodes --request-timeout 3s, fails: true}
findings: [{id: etcd-quorum-lost}]
