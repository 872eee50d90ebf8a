//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

const kubeadmBug = "localhost-ipv6-only"

func TestKubeadmVerdicts(t *testing.T) {
	sideBySide(t)
	NewWithT(t).Expect(verdicts(results(t, 1, "verify", kubeadmBug,
		"--case", "the-fix,1.30,kubeadm=v1.30.1,kubeadm=v1.30.2",
		"--case", "too-early,1.30,kubeadm=v1.30.0,kubeadm=v1.30.1",
		"--case", "too-late,1.30,kubeadm=v1.30.2,kubeadm=v1.30.3",
	))).To(Equal(map[string]reports.Verdict{"the-fix": reports.Fixed, "too-early": reports.NotFixed, "too-late": reports.NotReproduced}))
}

func TestKubeadmStaysFixed(t *testing.T) {
	sideBySide(t)
	results(t, 0, "run", kubeadmBug, "--expect", "fixed", "--artifact", "kubeadm=v1.30.2")
	results(t, 1, "run", kubeadmBug, "--expect", "fixed", "--artifact", "kubeadm=v1.30.1")
}

func TestBisectKubeadmReleases(t *testing.T) {
	sideBySide(t)
	said := unkind(t, 0, "bisect", kubeadmBug, "--releases", "kubeadm=v1.30.1,v1.30.2,v1.30.3", "--out", t.TempDir())
	t.Log("\n" + said)
	NewWithT(t).Expect(said).To(HaveSuffix("Fixed by kubeadm v1.30.2\n"))
}

func TestVerifyCatchesTheBranchWithoutTheFix(t *testing.T) {
	sideBySide(t)
	repo := newRepository(t)
	args := []string{"verify", "testdata/branches.yaml", "--artifact", "setup=" + repo.dir + "@start"}
	for minor, script := range map[string]string{"1.29": fix, "1.30": "echo ready", "1.34": fix} {
		repo.git("switch", "--create", "release-"+minor, "start")
		repo.commit("Backport to "+minor, script)
		args = append(args, "--case", fmt.Sprintf("%s,%[1]s,setup=%s@start,setup=%[2]s@release-%[1]s", minor, repo.dir))
	}
	NewWithT(t).Expect(verdicts(results(t, 1, args...))).
		To(Equal(map[string]reports.Verdict{"1.29": reports.Fixed, "1.30": reports.NotFixed, "1.34": reports.Fixed}))
}

func TestBisectFindsAPlantedCommit(t *testing.T) {
	sideBySide(t)
	repo := newRepository(t)
	repo.commit("Say so", "echo ready")
	repo.commit("Turn forwarding on", fix)
	repo.commit("Break the build", fix+"\nif")
	repo.commit("Mend the build", fix+"\necho ready")
	repo.commit("Say more", fix+"\necho all ready")
	said := unkind(t, 0, "bisect", "testdata/branches.yaml", "--artifact", "setup="+repo.dir+"@start", "--commits", "setup="+repo.dir+"@start..HEAD", "--out", t.TempDir())
	t.Log("\n" + said)
	g := NewWithT(t)
	g.Expect(said).To(MatchRegexp(`Fixed by \w+ Turn forwarding on\n$`))
	g.Expect(repo.git("status", "--short", "--branch")).To(Equal("## main"))
}

func verdicts(scenarios []reports.Scenario) map[string]reports.Verdict {
	byCase := map[string]reports.Verdict{}
	for _, s := range scenarios {
		byCase[s.Case] = s.Verdict
	}
	return byCase
}

const fix = "sysctl -w net.ipv4.ip_forward=1"

// repository holds the set-up script of testdata/branches.yaml. Its tag "start" has the bug.
type repository struct {
	t   *testing.T
	dir string
}

func newRepository(t *testing.T) repository {
	r := repository{t, t.TempDir()}
	r.git("init", "--initial-branch", "main")
	r.commit("Start", "true")
	r.git("tag", "start")
	return r
}

func (r repository) git(args ...string) string {
	return strings.TrimSpace(program(r.t, 0, "git", append([]string{"-C", r.dir, "-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...))
}

func (r repository) commit(subject, script string) {
	write(r.t, r.dir, "setup.sh", "#!/bin/bash\n"+script+"\n")
	r.git("add", ".")
	r.git("commit", "--message", subject)
}
