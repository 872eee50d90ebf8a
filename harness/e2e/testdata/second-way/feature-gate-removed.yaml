apiVersion: unkind/v1
kind: Scenario
name: feature-gate-removed
summary: the kubelet's configuration names a feature gate that is gone
faults:
  - run: |
      grep -q ^featureGates: /var/lib/kubelet/config.yaml || echo featureGates: >>/var/lib/kubelet/config.yaml
      sed -i '/^featureGates:/a\  IPv6DualStack: true' /var/lib/kubelet/config.yaml
      systemctl restart kubelet
symptoms:
  - log: {unit: kubelet, matches: 'unrecognized feature gate'}
findings: [{id: kubelet-flag-removed, node: cp1}]
