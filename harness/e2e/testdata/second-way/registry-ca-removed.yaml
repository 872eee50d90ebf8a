apiVersion: unkind/v1
kind: Scenario
name: registry-ca-removed
summary: the registry's CA is taken away, and only crictl pulls
environment:
  setup:
    - run: cp /etc/ssl/certs/ca-certificates.crt /root/trusted; curl -fsS http://outside.test/ca.crt >>/etc/ssl/certs/ca-certificates.crt; systemctl restart containerd
faults:
  - run: cp /root/trusted /etc/ssl/certs/ca-certificates.crt; systemctl restart containerd
symptoms:
  - command: {run: crictl pull registry.outside.test/busybox:1, fails: true, output: 'unknown authority'}
findings: [{id: registry-untrusted, node: cp1}]
