apiVersion: unkind/v1
kind: Scenario
name: kubelet-port-taken
summary: another program takes the kubelet's port while it is down
faults:
  - run: |
      systemctl stop kubelet
      setsid socat TCP-LISTEN:10250,fork,reuseaddr /dev/null </dev/null &>/dev/null &
      until ss -Hltn 'sport = 10250' | grep -q .; do sleep 0.1; done
      systemctl start kubelet
symptoms:
  - log: {unit: kubelet, matches: 'address already in use'}
findings: [{id: port-in-use, node: cp1}]
