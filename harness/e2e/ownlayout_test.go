//go:build e2e && linux

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

// keptSettings are those that testdata/own-layout/layout.sh makes.
var keptSettings = map[string][]string{
	"/etc/containerd/config.toml": {"# The mirrors are managed", "# not the default folder", `config_path = "/srv/registries"`},
	"/srv/registries/registry.outside.test/hosts.toml": {
		"# The cache in the other rack", `[host."http://127.0.0.1:5999"] # down for now`, `capabilities = ["pull"]`,
	},
	"/etc/cni/net.d/87-bridge.conflist": {`"promiscMode": false`},
	"/etc/fstab":                        {"# keep the data disk last"},
	"/srv/kubelet/settings.yaml":        {"maxPods: 77 # sized by hand"},
}

// repaired takes a scenario through recovery, and returns what a script then prints on the node that was repaired.
func repaired(t *testing.T, scenario, node, script string) string {
	t.Helper()
	outsideCI(t)
	out := t.TempDir()
	t.Cleanup(func() {
		if ended, err := reports.Read(out); err == nil && len(ended.Scenarios) > 0 && ended.Scenarios[0].Lab != "" {
			unkind(t, 0, "down", ended.Scenarios[0].Lab)
		}
	})
	t.Log("\n" + unkind(t, 0, "run", "testdata/own-layout/"+scenario+".yaml", "--keep", "--out", out))
	g := NewWithT(t)
	ended, err := reports.Read(out)
	g.Expect(err).NotTo(HaveOccurred())
	lab := ended.Scenarios[0].Lab
	g.Expect(on(t, lab, node, "containerd --version")).To(ContainSubstring(" v2."))
	for path, settings := range keptSettings {
		content := on(t, lab, node, "cat "+path)
		for _, setting := range settings {
			g.Expect(content).To(ContainSubstring(setting), path)
		}
	}
	return on(t, lab, node, script)
}

func TestOwnLayoutRegistry(t *testing.T) {
	t.Parallel()
	hosts := repaired(t, "registry", "cp1", "test ! -e /etc/containerd/certs.d/registry.outside.test; cat /srv/registries/*/hosts.toml")
	NewWithT(t).Expect(hosts).To(ContainSubstring("/srv/registries/registry.outside.test/pinned.crt"))
}

func TestOwnLayoutMTU(t *testing.T) {
	t.Parallel()
	NewWithT(t).Expect(repaired(t, "mtu", "cp1", "cat /etc/cni/net.d/*")).To(ContainSubstring(`"mtu": 1300`))
}

func TestOwnLayoutFirewalld(t *testing.T) {
	t.Parallel()
	zone := repaired(t, "firewalld", "worker1", "firewall-cmd --reload; firewall-cmd --list-all")
	NewWithT(t).Expect(zone).To(And(
		MatchRegexp(`(?m)^  ports: 9100/tcp$`), MatchRegexp(`source address="[\d.]+" port port="10250" protocol="tcp" accept`)))
}

func TestOwnLayoutSwapInAVM(t *testing.T) {
	fstab := repaired(t, "swap", "cp1", `test -z "$(swapon --show)"; cat /etc/fstab`)
	NewWithT(t).Expect(fstab).To(ContainSubstring("# /swapfile none swap sw 0 0 # for the build jobs"))
}
