apiVersion: unkind/v1
kind: Scenario
name: leases-restored-from-backup
summary: lease files with no sandbox fill the range
faults:
  - run: |
      cd /var/lib/cni/networks/pods
      for n in $(seq 2 254); do [ -e 10.244.0.$n ] || printf 'gone%s\r\neth0' $n >10.244.0.$n; done
      kubectl create deployment web --image unkind.test/busybox:1 -- sleep 1d
symptoms:
  - event: {reason: FailedCreatePodSandBox, message: 'no IP addresses available'}
findings: [{id: pod-ip-exhausted, node: cp1}]
