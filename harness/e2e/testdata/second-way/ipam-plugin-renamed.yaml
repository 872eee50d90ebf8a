apiVersion: unkind/v1
kind: Scenario
name: ipam-plugin-renamed
summary: host-local was renamed
faults:
  - run: mv /usr/lib/cni/host-local /usr/lib/cni/host-local.disabled; kubectl create deployment web --image unkind.test/busybox:1 -- sleep 1d
symptoms:
  - event: {reason: FailedCreatePodSandBox, message: 'failed to find plugin "host-local"'}
findings: [{id: cni-binary-missing, node: cp1}]
