apiVersion: unkind/v1
kind: Scenario
name: corefile-names-itself
summary: the Corefile forwards to a loopback address
faults:
  - run: |
      kubectl -n kube-system get configmap coredns -o yaml | sed 's,/etc/resolv.conf,127.0.0.1,' | kubectl replace -f -
      kubectl -n kube-system rollout restart deployment coredns
symptoms:
  - log: {namespace: kube-system, selector: k8s-app=kube-dns, matches: 'Loop .* detected'}
findings: [{id: dns-forward-loop}]
