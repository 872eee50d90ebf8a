//go:build e2e && linux

package e2e

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

const falseGreen = "testdata/false-green/"

func TestARemedyThatDoesNothingFails(t *testing.T) {
	sideBySide(t)
	NewWithT(t).Expect(results(t, 1, "run", falseGreen+"event-noop-remedy.yaml")[0].Reason).To(MatchRegexp("^recovery: .*has not recovered"))
}

func TestASlowSymptomIsNotTakenForFixed(t *testing.T) {
	sideBySide(t)
	NewWithT(t).Expect(results(t, 1, "run", falseGreen+"slow-symptom.yaml", "--expect", "fixed")[0].Reason).To(ContainSubstring("app is Failed"))
}

func TestAMisspeltCheckIsAnError(t *testing.T) {
	sideBySide(t)
	NewWithT(t).Expect(results(t, 3, "run", falseGreen+"typo-symptom.yaml", "--expect", "fixed")[0].Reason).To(ContainSubstring("no command kubctl"))
}

func TestVerifyJudgesTheSubjectOfAnEvent(t *testing.T) {
	sideBySide(t)
	g, dir := NewWithT(t), t.TempDir()
	const start = "#!/bin/sh\nkubectl run addon --image unkind.test/busybox:1 "
	const before = "deploy=" + falseGreen + "deploy.sh"
	unkind(t, 2, "verify", falseGreen+"addon.yaml", "--before", before, "--after", before, "--out", t.TempDir())
	ended := results(t, 1, "verify", falseGreen+"addon.yaml",
		"--case", "cosmetic,1.30,"+before+",deploy="+write(t, dir, "cosmetic.sh", start+`--overrides '{"spec":{"nodeSelector":{"disk":"ssd"}}}'`),
		"--case", "real,1.30,"+before+",deploy="+write(t, dir, "real.sh", start))
	g.Expect(verdicts(ended)).To(Equal(map[string]reports.Verdict{"cosmetic": reports.NotFixed, "real": reports.Fixed}))
	g.Expect(ended).To(HaveEach(HaveField("After.Artifacts", HaveExactElements(HaveField("Used", ContainSubstring("/usr/local/bin/deploy"))))))
}

func TestAnUnreadyAPIServerIsNoFix(t *testing.T) {
	sideBySide(t)
	ended := results(t, 1, "verify", falseGreen+"anon-auth-wait.yaml", "--before", "kubeadm=v1.32.3", "--after", "kubeadm=v1.33.4")[0]
	g := NewWithT(t)
	g.Expect(ended.Reason).To(MatchRegexp("kube-apiserver-cp1 .*not ready"))
	g.Expect(ended.After.Parts).To(ContainElement(And(HaveField("Name", "etcd"), HaveField("Differs", ContainSubstring("the image tagged")))))
}

func TestSkipPhasesIsFixed(t *testing.T) {
	sideBySide(t)
	results(t, 0, "verify", falseGreen+"skip-phases.yaml", "--before", "kubeadm=v1.31.4", "--after", "kubeadm=v1.32.3")
}
