apiVersion: unkind/v1
kind: Scenario
name: etcd-data-left
summary: only etcd's folder is left from an earlier install
faults:
  - {when: before-install, run: mkdir -p /var/lib/etcd/member/snap}
symptoms:
  - install: {fails: '/var/lib/etcd is not empty'}
findings: [{id: stale-cluster-state, node: cp1}]
