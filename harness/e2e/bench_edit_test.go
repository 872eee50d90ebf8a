//go:build e2e && linux

package e2e

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// BenchmarkWatch times a save until its first fault has run, which is when the symptom's phase begins. Each save changes
// the check, so that the control is asked again.
func BenchmarkWatch(b *testing.B) {
	useEngine(b, openCache(b))
	b.Setenv("UNKIND_ENGINE", "private")
	raceFor(b, 3, stockKind(b), contender{"save-to-fault", func() time.Duration {
		w := startWatching(b, guess("wrong"))
		defer w.end(os.Interrupt)
		w.await("Ready for the next save")
		saved := time.Now()
		w.save(guess("wrong|" + rand.Text()))
		w.await("watched: symptom")
		return time.Since(saved)
	}})
}

// BenchmarkOwnInstaller gives the playbook a new variable before each first run, which then has no checkpoint.
func BenchmarkOwnInstaller(b *testing.B) {
	g, dir := NewWithT(b), b.TempDir()
	text, err := os.ReadFile("../../scenarios/ansible-install.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.CopyFS(filepath.Join(dir, "files"), os.DirFS("../../scenarios/files"))).To(Succeed())
	file := write(b, dir, "s.yaml", string(text))
	results(b, 0, "run", file)
	first := timed(b, "first", "", file)
	raceFor(b, 3, contender{"first", func() time.Duration {
		write(b, dir, "s.yaml", strings.Replace(string(text), "installer:\n", "installer:\n  env: {ROUND: r"+rand.Text()+"}\n", 1))
		return first.run()
	}}, timed(b, "second", "", file))
}

// twelve are warm scenarios of every shape. The first three have two nodes, and the first five have every environment.
var twelve = []string{
	"two-masters-no-workers", "firewall-blocks-port", "healthy-cordoned-spare", "mtu-mismatch", "kubeconfig-missing",
	"cni-binary-missing", "registry-untrusted", "webhook-unreachable", "pod-ip-exhausted", "dns-upstream-blocked", "kubelet-flag-removed",
	"no-default-storage-class",
}

// BenchmarkTwelve runs them with the first release, which it builds from this repository's history, and with this one.
func BenchmarkTwelve(b *testing.B) {
	dir := b.TempDir()
	program(b, 0, "sh", "-ec", `git -C ../.. archive 3f292c4 | tar -xC "$0"; cd "$0"; GOWORK=off go build -o release ./cmd/unkind`, dir)
	runs := func(name, path string) contender {
		run := func(scenarios []string) time.Duration {
			started := time.Now()
			program(b, 0, path, append([]string{"run", "--out", b.TempDir()}, scenarios...)...)
			return time.Since(started)
		}
		run(twelve[:5]) // makes the images and the checkpoints
		return contender{name, func() time.Duration { return run(twelve) }}
	}
	raceFor(b, 3, runs("release", filepath.Join(dir, "release")), runs("now", "unkind"))
}
