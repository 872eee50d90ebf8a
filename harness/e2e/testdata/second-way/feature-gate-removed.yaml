apiVersion: unkind/v1
kind: Scenario
name: feature-gate-removed
summary: a drop-in for the kubelet names a feature gate that is gone
faults:
  - file:
      path: /etc/systemd/system/kubelet.service.d/20-gates.conf
      content: "[Service]\nEnvironment=KUBELET_EXTRA_ARGS=--feature-gates=IPv6DualStack=true\n"
  - run: systemctl daemon-reload; systemctl restart kubelet
symptoms:
  - log: {unit: kubelet, matches: 'unrecognized feature gate'}
findings: [{id: kubelet-flag-removed, node: cp1}]
