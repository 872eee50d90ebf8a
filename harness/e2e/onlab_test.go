//go:build e2e && linux

package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

func TestOnALab(t *testing.T) {
	g, dir, lab := NewWithT(t), t.TempDir(), up(t, "testdata/healthy.yaml")
	file := write(t, dir, "s.yaml", head+`name: on-a-lab
faults: [{run: kubectl -n kube-system scale deployment coredns --replicas 3}]
operation: {run: 'echo "scaled by $WHO"', env: {WHO: hand}}
symptoms:
  - {object: {kind: deploy, name: coredns, field: .spec.replicas, matches: '^3$'}, within: 2s}
  - operation: {output: scaled by hand, lacks: error}
remedy: {run: kubectl -n kube-system scale deployment coredns --replicas 2}
`)
	run := func(code int, flags ...string) reports.Scenario {
		t.Helper()
		result := results(t, code, append([]string{"run", file, "--lab", lab}, flags...)...)[0]
		g.Expect(result.NoControl).To(BeTrue())
		return result
	}
	run(1, "--phase", "symptom")
	g.Expect(run(0).Phases).To(HaveExactElements(HaveField("Name", "break"), HaveField("Name", "symptom")))
	run(0, "--phase", "symptom")
	run(0, "--phase", "remedy")
	run(1, "--phase", "symptom")

	g.Expect(on(t, lab, "cp1", `jq -r .nodes[0].name "$UNKIND_INVENTORY"`)).To(Equal("cp1\n"))
	on(t, lab, "cp1", "type nano less dig tcpdump strace")
	// Attaching would miss what the pod printed first.
	g.Expect(on(t, lab, "cp1", `
		kubectl run fetch --restart Never --image unkind.test/busybox:1 -- wget -T 5 -qO- http://outside.test/ca.crt
		kubectl wait pod fetch --for 'jsonpath={.status.phase}=Succeeded' --timeout 2m
		kubectl logs fetch`)).To(ContainSubstring("CERTIFICATE"))
	unkind(t, 0, "cp", file, lab+":/root/in/")
	unkind(t, 0, "cp", lab+":cp1:/root/in", filepath.Join(dir, "out"))
	g.Expect(os.ReadFile(filepath.Join(dir, "out", "s.yaml"))).To(ContainSubstring("name: on-a-lab"))
}

func TestAFailedControlIsKeptAndItsInstallerRerun(t *testing.T) {
	sideBySide(t)
	g, dir := NewWithT(t), t.TempDir()
	write(t, dir, "install.sh", "echo a typo; exit 7")
	file := write(t, dir, "s.yaml", head+`name: failed-control
installer: {files: [install.sh], run: bash -e install.sh}
faults: [{when: before-install, run: touch /fault}]
symptoms: [{file: {path: /fault, exists: true}}]
`)
	kept := results(t, 3, "up", file, "--name", "failed-control", "--keep")[0]
	t.Cleanup(func() { unkind(t, 0, "down", "failed-control") })
	g.Expect(kept).To(And(HaveField("Lab", "failed-control"), HaveField("Reason", ContainSubstring("a typo"))))
	on(t, kept.Lab, "cp1", "test ! -e /fault")
	g.Expect(results(t, 1, "run", file, "--lab", kept.Lab, "--phase", "install")[0].Reason).To(ContainSubstring("a typo"))
	write(t, dir, "install.sh", "kubeadm init --config /etc/kubernetes/kubeadm-config.yaml")
	results(t, 0, "run", file, "--lab", kept.Lab)
	on(t, kept.Lab, "cp1", "kubectl get node cp1")
}

// The symptom is absent only where all that the installer and the setup did is there, so each control proves it.
func TestACheckpointHoldsWhatAnOwnInstallerDid(t *testing.T) {
	sideBySide(t)
	g, dir := NewWithT(t), t.TempDir()
	const all = `test -e /opt/made -a -e /tmp/made -a ! -e /etc/issue; sysctl -n net.ipv4.tcp_keepalive_time | grep -qx 77
		ip route | grep -q ^203.0.113.0; iptables -S | grep -q 4242; nft list table inet own; systemctl is-active own
		kubectl exec deploy/app -- true`
	write(t, dir, "all.sh", all)
	installer := `touch /opt/made /tmp/made; rm /etc/issue; sysctl -w net.ipv4.tcp_keepalive_time=77
		ip route add 203.0.113.0/24 via 192.0.2.1; iptables -A INPUT -p tcp --dport 4242 -j DROP; nft add table inet own
		printf '[Service]\nExecStart=/bin/sleep infinity\n' >/etc/systemd/system/own.service; systemctl start own
		kubeadm init --config /etc/kubernetes/kubeadm-config.yaml # ` + rand.Text()
	file := write(t, dir, "s.yaml", head+`name: own-installer
environment:
  setup:
    - run: |
        kubectl taint node cp1 node-role.kubernetes.io/control-plane-
        kubectl create deployment app --image unkind.test/busybox:1
        kubectl rollout status deployment app
installer: {files: [install.sh, all.sh], run: bash -e install.sh}
faults: [{file: {path: /opt/made, absent: true}}]
symptoms: [{command: {run: bash -e /opt/installer/all.sh, fails: true}}]
`)
	warm := func(script string) bool {
		write(t, dir, "install.sh", script)
		return results(t, 0, "run", file)[0].Warm
	}
	g.Expect([]bool{warm(installer), warm(installer)}).To(Equal([]bool{false, true}))
	stray := installer + "\nsetsid sleep infinity >/dev/null 2>&1 &"
	g.Expect([]bool{warm(stray), warm(stray)}).To(Equal([]bool{false, false}), "no checkpoint holds a stray process")
}

func TestANodeHasItsOwnKubeletAndARemedySwapsIt(t *testing.T) {
	sideBySide(t)
	file := write(t, t.TempDir(), "s.yaml", head+`name: own-kubelet
environment:
  nodes:
    - {name: cp1, role: control-plane}
    - {name: w1, role: worker, kubernetes: v1.29.4}
control: {kubernetes: v1.30.3}
symptoms: [{object: {kind: node, name: w1, field: .status.nodeInfo.kubeletVersion, matches: '^v1\.29'}}]
remedy: {role: worker, artifacts: {kubelet: v1.30.3}}
`)
	NewWithT(t).Expect(results(t, 0, "run", file)[0].Parts).To(ContainElement(HaveField("Name", "kubelet on w1")))
}
