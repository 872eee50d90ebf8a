apiVersion: unkind/v1
kind: Scenario
name: pause-image-at-install
summary: kubeadm init waits for pods whose pause image cannot be pulled
faults:
  - when: before-install
    run: sed -i 's,sandbox_image = .*,sandbox_image = "k8s.gcr.io/pause:3.6",' /etc/containerd/config.toml; systemctl restart containerd
symptoms:
  - install: {stalls: 'Waiting for a healthy API server'}
findings: [{id: sandbox-image-unavailable, node: cp1}]
