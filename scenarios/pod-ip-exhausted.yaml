apiVersion: unkind/v1
kind: Scenario
name: pod-ip-exhausted
summary: leases of sandboxes that are long gone fill the pod range
source: https://github.com/tarantool/tarantool-operator/issues/86
tags: [ci-unmended, cni]
environment:
  cni: bridge
faults:
  # What a runtime leaks when it loses its sandboxes in a crash: an ADD with no DEL.
  - run: |
      network=$(jq '{cniVersion, name, ipam: .plugins[0].ipam}' /etc/cni/net.d/*.conflist)
      export CNI_COMMAND=ADD CNI_IFNAME=eth0 CNI_NETNS=/nonexistent CNI_PATH=/usr/lib/cni
      while CNI_CONTAINERID=$(printf %064x $SRANDOM) /usr/lib/cni/host-local <<<"$network" >/dev/null; do :; done
  - run: kubectl create deployment web --image unkind.test/busybox:1 -- sleep 1d
symptoms:
  - event: {reason: FailedCreatePodSandBox, message: 'no IP addresses available in range set'}
findings:
  - {id: pod-ip-exhausted, node: cp1}
