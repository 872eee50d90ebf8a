package reports

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestWriteThenRead(t *testing.T) {
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "out")
	g.Expect(Write(dir, Results{})).To(Succeed())
	g.Expect(Write(dir, mixedResults())).To(Succeed())
	g.Expect(os.ReadDir(dir)).To(HaveExactElements(HaveField("Name()", "junit.xml"), HaveField("Name()", "report.html"),
		HaveField("Name()", "results.json"), HaveField("Name()", "summary.md")))
	read, err := Read(dir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(read.Schema).To(Equal(ResultsSchema))
	g.Expect(rendered(t, writeHTML, read)).To(Equal(rendered(t, writeHTML, mixedResults())))
}

func TestResultsOfVersion1OpenWholeHoweverTheyWereSaved(t *testing.T) {
	g := NewWithT(t)
	stored, err := os.ReadFile("../fixtures/v1/results.json")
	g.Expect(err).NotTo(HaveOccurred())
	for _, form := range []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		saved, err := form.NewEncoder().String(strings.ReplaceAll(string(stored), "\n", "\r\n"))
		g.Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(t.TempDir(), "r.json")
		g.Expect(os.WriteFile(path, []byte(saved), 0o644)).To(Succeed())
		read, err := Read(path)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(json.Marshal(read)).To(MatchJSON(stored))
	}
}

func TestReadRefusesOtherFiles(t *testing.T) {
	for text, want := range map[string]string{
		`{"schema": "unkind.results/v2", "scenarios": {}}`: `the schema is "unkind.results/v2"`,
		`{}`: "the schema is", `{"schema": "unkind.res`: "not the results of a run",
		`{"schema": "unkind.results/v1", "scenarios": [{"status": "ok"}]}`: `unknown status "ok"`,
		`{"schema": "unkind.results/v1", "started": "noon"}`:               `r.json: not the results of a run: parsing time "noon"`,
		"{\"schema\": \"unkind.results/v1\",\n\n\"seconds\": \"long\"}":    "r.json:3: ", "{\n\"schema\" 1}": "r.json:2: ",
	} {
		g, path := NewWithT(t), filepath.Join(t.TempDir(), "r.json")
		g.Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
		g.Expect(Read(path)).Error().To(MatchError(And(ContainSubstring(path), ContainSubstring(want))))
	}
}

func TestAFailedWriteLeavesTheEarlierFile(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	path := filepath.Join(dir, resultsFile)
	g.Expect(os.WriteFile(path, []byte("earlier"), 0o644)).To(Succeed())
	g.Expect(replaceFile(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, strings.Repeat("half", 5000))
		return syscall.ENOSPC
	})).To(MatchError(syscall.ENOSPC))
	g.Expect(os.ReadFile(path)).To(BeEquivalentTo("earlier"))
	g.Expect(os.ReadDir(dir)).To(HaveLen(1))
}

func TestArraysAreNeverNull(t *testing.T) {
	g, finding := NewWithT(t), Finding{Remedies: []Remedy{{}}}
	r := Results{Scenarios: []Scenario{{}, {Findings: []Finding{finding}, Nodes: []Node{{}}, Before: &Side{}}}}
	for _, value := range []json.Marshaler{Results{}, r, &r, Diagnosis{}, Diagnosis{Undecided: []Undecided{{}}}, finding} {
		g.Expect(json.Marshal(value)).To(And(ContainSubstring("[]"), Not(ContainSubstring("null"))))
	}
	g.Expect(r.Scenarios[0].Phases).To(BeNil(), "the caller's data is left alone")
	g.Expect(r.Scenarios[1].Before.Artifacts).To(BeNil())
}

func runsWith(statuses ...Status) (r Results) {
	for i, status := range statuses {
		r.Scenarios = append(r.Scenarios, Scenario{Name: "racy", Kubernetes: "v1.30.3", Attempt: i + 1, Status: status})
	}
	return r
}

func TestAReasonIsNotToldTwice(t *testing.T) {
	g, s := NewWithT(t), failedRun("a", "v1.30.3")
	s.Reason = "detect: expected swap-enabled on cp1, but saw: ip-forward-disabled on cp1"
	g.Expect(s.trouble()).To(HaveExactElements(HaveField("Label", "phase"), HaveField("Label", "expected"), HaveField("Label", "seen")))
	s.Reason += "\nalso: the lab would not go down"
	g.Expect(s.trouble()).To(ContainElement(fact{"reason", s.Reason}))
}

func TestExitCode(t *testing.T) {
	for want, r := range map[int]Results{
		0: runsWith(Skipped, Passed), 1: runsWith(Error, Failed, Passed), 3: runsWith(Passed, Skipped, Error), 4: runsWith(Skipped, Skipped),
	} {
		NewWithT(t).Expect(r.ExitCode()).To(Equal(want))
	}
}

func TestMergeSpansTheShards(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	NewWithT(t).Expect(Merge(
		Results{Unkind: "v1", Started: start.Add(time.Minute), Seconds: 50, Scenarios: []Scenario{{Name: "b"}}},
		Results{Unkind: "v1", Started: start, Seconds: 70, Scenarios: []Scenario{{Name: "a"}}}, Results{},
	)).To(Equal(Results{Schema: ResultsSchema, Unkind: "v1", Started: start, Seconds: 110, Scenarios: []Scenario{{Name: "a"}, {Name: "b"}}}))
}

func TestJUnitKeepsOutcomesApart(t *testing.T) {
	g := NewWithT(t)
	var suites junitSuites
	g.Expect(xml.Unmarshal([]byte(rendered(t, writeJUnit, mixedResults())), &suites)).To(Succeed())
	g.Expect(suites.Suite.junitCounts).To(Equal(junitCounts{"unkind", 6, 1, 1, 1, "312.000"}))
	cases := suites.Suite.Cases
	g.Expect(cases[2]).To(And(HaveField("Failure", BeNil()), HaveField("Output", ContainSubstring("a seccomp filter"))))
	g.Expect(cases[3]).To(And(HaveField("Failure", BeNil()), HaveField("Skipped.Message", "needs libvirt")))
	g.Expect(cases[4]).To(And(HaveField("Failure", BeNil()), HaveField("Error.Message", "the engine went away")))
	g.Expect(cases[5]).To(And(HaveField("Error", BeNil()), HaveField("Failure.Text", ContainSubstring("swap-enabled on cp1"))))
}
