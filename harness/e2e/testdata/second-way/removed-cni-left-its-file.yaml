apiVersion: unkind/v1
kind: Scenario
name: removed-cni-left-its-file
summary: a removed CNI left a configuration that sorts first
faults:
  - file: {path: /etc/cni/net.d/10-calico.conflist, content: '{"cniVersion": "0.3.1", "name": "k8s-pod-network", "plugins": [{"type": "calico"}]}'}
  - run: kubectl create deployment web --image unkind.test/busybox:1 -- sleep 1d
symptoms:
  - event: {reason: FailedCreatePodSandBox, message: 'failed to find plugin "calico"'}
findings: [{id: cni-binary-missing, node: cp1}]
