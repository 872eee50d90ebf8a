apiVersion: unkind/v1
kind: Scenario
name: job-cannot-be-executed
summary: a pod that is never restarted has a program that this processor cannot run
faults:
  - run: |
      install -D /bin/true /srv/foreign/tool
      printf '\267' | dd of=/srv/foreign/tool bs=1 seek=18 conv=notrunc
      kubectl run tool --image unkind.test/busybox:1 --restart Never --overrides '{"spec": {
        "containers": [{"name": "tool", "image": "unkind.test/busybox:1", "command": ["/x/tool"], "volumeMounts": [{"name": "x", "mountPath": "/x"}]}],
        "volumes": [{"name": "x", "hostPath": {"path": "/srv/foreign"}}]}}'
symptoms:
  - pod: {name: tool, phase: Failed}
findings: [{id: image-architecture-mismatch, node: cp1}]
remedy: none
