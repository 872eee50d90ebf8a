apiVersion: unkind/v1
kind: Scenario
name: cri-off-on-a-running-node
summary: a package update turns the CRI plugin off after the install
faults:
  - run: sed -i '1i disabled_plugins = ["cri"]' /etc/containerd/config.toml; systemctl restart containerd || true
symptoms:
  - command: {run: crictl --timeout 2s info, fails: true}
findings: [{id: cri-plugin-disabled, node: cp1}]
