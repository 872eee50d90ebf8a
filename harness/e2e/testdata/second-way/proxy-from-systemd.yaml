apiVersion: unkind/v1
kind: Scenario
name: proxy-from-systemd
summary: systemd hands its own proxy variables to the kubelet
faults:
  - run: systemctl set-environment https_proxy=http://proxy.outside.test:3128; systemctl restart kubelet
symptoms:
  - log: {unit: kubelet, matches: ':6443/.*Service Unavailable'}
findings: [{id: proxy-intercepts-cluster-traffic, node: cp1}]
