package recorder

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/harness/diagnose"
	"github.com/unkind-lab/unkind/harness/internal/diagnosis/evidence"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/reports"
)

const forwarding = `apiVersion: unkind/v1
kind: Scenario
name: forwarding
summary: one | two
source: https://example.org/1
versions: ">=1.24"
faults: [{sysctl: {net.ipv4.ip_forward: 0}}]
symptoms: [{dns: {name: outside.test, resolves: false}}]
findings: [{id: ip-forward-disabled}]
`

func newCheckout(t *testing.T) string {
	g, root := NewWithT(t), t.TempDir()
	for _, dir := range []string{"scenarios", "docs"} {
		g.Expect(os.Mkdir(filepath.Join(root, dir), 0o755)).To(Succeed())
	}
	g.Expect(os.WriteFile(filepath.Join(root, "scenarios", "forwarding.yaml"), []byte(forwarding), 0o644)).To(Succeed())
	return root
}

// newResults writes a passed run whose nodes have the given hosts file.
func newResults(t *testing.T, hosts string, change func(*reports.Results)) string {
	g, dir := NewWithT(t), t.TempDir()
	for name, forwards := range map[string]string{control: "1", "broken": "0"} {
		b := evidence.Bundle{Nodes: []evidence.NodeRecord{{
			Name: "cp1",
			Files: []evidence.File{
				{Path: "/etc/hosts", Content: []byte("127.0.0.1 localhost\n")},
				{Path: "/proc/cmdline", Content: []byte("root=UUID=1234 cgroup_no_v1=all quiet\n")},
			},
			Commands: []evidence.Command{{Name: "sysctl", Output: []byte("net.ipv4.ip_forward = " + forwards + "\n")}},
		}}}
		if name != control {
			b.AddText("cp1", "install.log", []byte("[ERROR FileContent--proc-sys-net-ipv4-ip_forward]: /proc/sys/net/ipv4/ip_forward contents are not set to 1\n"))
		}
		g.Expect(b.Save(filepath.Join(dir, "evidence", name))).To(Succeed())
		// Saving redacts, so a miss of the redactor's has to be put in afterwards.
		saved := filepath.Join(dir, "evidence", name, "nodes", "cp1", "files", "etc", "hosts")
		g.Expect(os.WriteFile(saved, []byte("127.0.0.1 localhost\n"+hosts), 0o644)).To(Succeed())
	}
	results := reports.Results{Schema: reports.ResultsSchema, Scenarios: []reports.Scenario{{
		Name: "forwarding", Status: reports.Passed, Provider: "kind", Kubernetes: "v1.30.3", Seconds: 41.6, Preflight: "caught",
		Evidence: "evidence", Phases: []reports.Phase{{Name: "detect", Status: reports.Passed}},
		Parts: []reports.Part{{Name: "kubelet", Version: "v1.30.3", Origin: "conda-forge"}},
	}}}
	if change != nil {
		change(&results)
	}
	content, err := json.Marshal(results)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(filepath.Join(dir, "results.json"), content, 0o644)).To(Succeed())
	return dir
}

func TestAPassedRunIsRecorded(t *testing.T) {
	g, root, results := NewWithT(t), newCheckout(t), newResults(t, "", nil)
	g.Expect(Record(root, []string{results}, io.Discard)).To(Succeed())

	path := archivePath(root, "forwarding")
	d, err := diagnose.Path(t.Context(), path)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(confident(d)).To(Equal([]scenario.Finding{{ID: "ip-forward-disabled", Node: "cp1"}}))
	g.Expect(unpack(g, path, control).Evidence().Host("cp1").Text("/proc/cmdline")).To(Equal("cgroup_no_v1=all\n"))
	g.Expect(readTable[int](filepath.Join(root, durationsFile))).To(Equal(map[string]int{"forwarding": 42}))
	g.Expect(os.ReadFile(filepath.Join(root, pageFile))).To(ContainSubstring("| `ip-forward-disabled` | [forwarding](../scenarios/forwarding.yaml) " +
		"([source](https://example.org/1)) | one \\| two | kind | real | `>=1.24` | caught |\n"))
	g.Expect(os.ReadFile(filepath.Join(root, pageFile))).To(ContainSubstring("| Kubernetes v1.30.3 (conda-forge) | `forwarding` |\n"))

	first, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(Record(root, []string{results}, io.Discard)).To(Succeed())
	g.Expect(os.ReadFile(path)).To(Equal(first))
}

func TestTheLatestRunCounts(t *testing.T) {
	g, root := NewWithT(t), newCheckout(t)
	later := newResults(t, "", func(r *reports.Results) { r.Started, r.Scenarios[0].Preflight = time.Unix(100, 0), "missed" })
	g.Expect(Record(root, []string{later, newResults(t, "", nil)}, io.Discard)).To(Succeed())
	g.Expect(readTable[string](filepath.Join(root, preflightFile))).To(Equal(map[string]string{"forwarding": "missed"}))
}

func TestOtherRunsAreLeftOut(t *testing.T) {
	for name, change := range map[string]func(*reports.Scenario){
		"failed":           func(s *reports.Scenario) { s.Status = reports.Failed },
		"not ours":         func(s *reports.Scenario) { s.Name = "mine" },
		"another version":  func(s *reports.Scenario) { s.Kubernetes = "v1.30.31" },
		"another provider": func(s *reports.Scenario) { s.Provider = "libvirt" },
		"a verification":   func(s *reports.Scenario) { s.Verdict = reports.Fixed },
		"no detection":     func(s *reports.Scenario) { s.Phases = nil },
		"a placebo":        func(s *reports.Scenario) { s.Placebo = "the symptom stayed" },
		"another network":  func(s *reports.Scenario) { s.Parts = []reports.Part{{Name: "flannel"}} },
		"unsealed":         func(s *reports.Scenario) { s.Egress = true },
		"outside evidence": func(s *reports.Scenario) { s.Evidence = "../evidence" },
	} {
		g, root := NewWithT(t), newCheckout(t)
		var log strings.Builder
		g.Expect(Record(root, []string{newResults(t, "", func(r *reports.Results) { change(&r.Scenarios[0]) })}, &log)).To(Succeed(), name)
		g.Expect(recordedNames(root)).To(BeEmpty(), name)
		g.Expect(log.String()).To(HavePrefix("left out"), name)
	}
}

func TestSecretsAndPathsAreRefused(t *testing.T) {
	root, filler := newCheckout(t), strings.Repeat("a", 64)
	for text, want := range map[string]string{
		"-----BEGIN EC PRIVATE KEY-----\n" + filler:   "a private key",
		"LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQo": "a private key in base64",
		"eyJ" + filler + ".." + filler:                "a JSON web token",
		"--token abcdef.0123456789abcdef":             "a bootstrap token",
		`certificateKey: "` + filler:                  "certificate key",
		filepath.Join(root, "bin"):                    "this machine's path",
	} {
		g := NewWithT(t)
		g.Expect(Record(root, []string{newResults(t, text, nil)}, io.Discard)).To(MatchError(ContainSubstring(want)))
		g.Expect(recordedNames(root)).To(BeEmpty())
	}
}

func TestTheRecordsOfARemovedScenarioGo(t *testing.T) {
	g, root := NewWithT(t), newCheckout(t)
	g.Expect(Record(root, []string{newResults(t, "", nil)}, io.Discard)).To(Succeed())
	g.Expect(os.Remove(filepath.Join(root, "scenarios", "forwarding.yaml"))).To(Succeed())
	g.Expect(Record(root, nil, io.Discard)).To(MatchError(ContainSubstring("no scenarios")))
	g.Expect(recordedNames(root)).To(HaveLen(1))

	renamed := strings.Replace(forwarding, "name: forwarding", "name: renamed", 1)
	g.Expect(os.WriteFile(filepath.Join(root, "scenarios", "renamed.yaml"), []byte(renamed), 0o644)).To(Succeed())
	g.Expect(Record(root, nil, io.Discard)).To(Succeed())
	g.Expect(recordedNames(root)).To(BeEmpty())
	g.Expect(readTable[int](filepath.Join(root, durationsFile))).To(BeEmpty())
	g.Expect(readTable[string](filepath.Join(root, preflightFile))).To(BeEmpty())
}
