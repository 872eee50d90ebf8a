//go:build e2e && linux

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

func TestWrongScenariosFail(t *testing.T) {
	g := NewWithT(t)
	ends := map[string]string{}
	for _, s := range results(t, 1, "run", "testdata/wrong") {
		g.Expect(s.Status).To(Equal(reports.Failed), s.Reason)
		ends[s.Name] = s.Reason
	}
	g.Expect(ends).To(And(
		HaveKeyWithValue("idle-fault", HavePrefix("symptom: ")),
		HaveKeyWithValue("symptom-in-control", HavePrefix("control: ")),
		HaveKeyWithValue("missing-finding", MatchRegexp("^detect: .*missing: swap-enabled$")),
		HaveKeyWithValue("extra-finding", MatchRegexp("^detect: .*extra: kubeconfig-missing")),
		HaveKeyWithValue("useless-remedy", HavePrefix("recovery: "))))
}

func TestCausesMadeAnotherWay(t *testing.T) {
	outsideCI(t)
	results(t, 0, "run", "testdata/second-way", "--fail-on-skip")
}

func TestPatientRunEndsInKubeadmsOwnError(t *testing.T) {
	outsideCI(t)
	symptoms := results(t, 0, "run", "localhost-ipv6-only", "--patient")[0].Symptoms
	NewWithT(t).Expect(symptoms[0].Output).To(ContainSubstring("The kubelet is not healthy after 4m"))
}

func TestVersionMatrix(t *testing.T) {
	outsideCI(t)
	NewWithT(t).Expect(results(t, 0, "run", "two-masters-no-workers", "--kubernetes", "1.23.6,1.29.4,1.30.3,1.34.3")).To(HaveLen(4))
}

func TestHangingInstallerIsStopped(t *testing.T) {
	reason := results(t, 3, "run", "testdata/hanging-installer.yaml")[0].Reason
	NewWithT(t).Expect(reason).To(And(ContainSubstring("time-out of 3s"), ContainSubstring("waiting for a lock")))
}

func TestOutsideDetectorsAreScored(t *testing.T) {
	outsideCI(t)
	for score, command := range map[string]string{
		"caught":      `unkind shell "$UNKIND_LAB" -- test -e /root/.kube/config`,
		"missed":      `test -s "$KUBECONFIG"`,
		"false-alarm": `unkind shell "$UNKIND_LAB" -- test -e /etc/docker/daemon.json`,
	} {
		detector := results(t, 0, "run", "testdata/no-kubeconfig.yaml", "--detector", command)[0].Detector
		NewWithT(t).Expect(detector.Score).To(Equal(score))
	}
}

func TestVMsRunAKindScenario(t *testing.T) {
	outsideCI(t)
	results(t, 0, "run", "dns-upstream-blocked", "--provider", "libvirt")
}

func TestVMClusterAndKernelChange(t *testing.T) {
	outsideCI(t)
	NewWithT(t).Expect(results(t, 0, "run", "testdata/vm")).To(HaveLen(2))
}
