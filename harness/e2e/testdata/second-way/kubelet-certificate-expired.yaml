apiVersion: unkind/v1
kind: Scenario
name: kubelet-certificate-expired
summary: the kubelet's and the administrator's client certificates have expired
faults:
  - run: |
      cd /etc/kubernetes/pki
      expire() { openssl x509 -in "$1" -x509toreq -key "$2" -copy_extensions copy -ext extendedKeyUsage |
        openssl x509 -req -CA ca.crt -CAkey ca.key -set_serial 1 -days 0 -copy_extensions copy; }
      own=/var/lib/kubelet/pki/kubelet-client-current.pem
      { expire $own $own; openssl pkey -in $own; } >/root/own.pem
      cp /root/own.pem $own
      for part in certificate key; do sed -n "s/.*client-$part-data: //p" ../admin.conf | base64 -d >/root/$part; done
      sed -i "s/client-certificate-data: .*/client-certificate-data: $(expire /root/certificate /root/key | base64 -w0)/" ../admin.conf /root/.kube/config
      systemctl restart kubelet
symptoms:
  - command: {run: kubectl get nodes, fails: true, output: 'logged in|credentials'}
findings: [{id: certificate-expired, node: cp1}]
