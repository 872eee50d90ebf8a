//go:build e2e && linux

package e2e

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

func TestAKilledShardDoesNotMergeGreen(t *testing.T) {
	g, killed, other := NewWithT(t), t.TempDir(), t.TempDir()
	signalAt(t, os.Kill, ": control", "run", "testdata/healthy.yaml", "--shard", "1/2", "--out", killed)
	// This shard has no scenario, and takes down what the killed one left.
	unkind(t, 0, "run", "testdata/healthy.yaml", "--shard", "2/2", "--out", other)
	g.Expect(unkind(t, 3, "report", killed, other)).To(MatchRegexp(`shard 1/2 did not finish .* no result for healthy`))
}

func TestAMatrixMayLeaveOutAVersion(t *testing.T) {
	sideBySide(t)
	file := write(t, t.TempDir(), "old-only.yaml",
		`{apiVersion: unkind/v1, kind: Scenario, name: old-only, summary: old, healthy: true, versions: "<1.31"}`)
	NewWithT(t).Expect(results(t, 0, "run", file, "--kubernetes", "1.30,1.34", "--fail-on-skip=false")).
		To(HaveExactElements(HaveField("Status", reports.Passed), HaveField("Status", reports.Skipped)))
}
