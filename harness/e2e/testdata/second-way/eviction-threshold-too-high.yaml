apiVersion: unkind/v1
kind: Scenario
name: eviction-threshold-too-high
summary: the kubelet wants nearly all of the disk free
faults:
  - run: |
      sed -i '/^evictionHard:/,/^[a-z]/{/^evictionHard:/d;/^ /d}' /var/lib/kubelet/config.yaml
      echo 'evictionHard: {nodefs.available: 99%}' >>/var/lib/kubelet/config.yaml
      systemctl restart kubelet
symptoms:
  - node: {condition: DiskPressure}
findings: [{id: disk-pressure, node: cp1}]
