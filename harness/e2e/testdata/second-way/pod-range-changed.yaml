apiVersion: unkind/v1
kind: Scenario
name: pod-range-changed
summary: the pod range changes under a bridge that is up
faults:
  - run: sed -i 's,10.244.0.0/24,10.244.7.0/24,' /etc/cni/net.d/*.conflist; kubectl create deployment web --image unkind.test/busybox:1 -- sleep 1d
symptoms:
  - event: {reason: FailedCreatePodSandBox, message: 'already has an IP address different from'}
findings: [{id: cni-bridge-stale-address, node: cp1}]
