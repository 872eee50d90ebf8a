//go:build e2e && linux

package e2e

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/unkind-lab/unkind/harness/cli"
	"github.com/unkind-lab/unkind/reports"
)

// TestMain puts this test binary on the PATH as unkind.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"unkind": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

// unkind runs the command, wants the exit code, and returns its standard output.
func unkind(tb testing.TB, code int, args ...string) string {
	tb.Helper()
	return program(tb, code, "unkind", args...)
}

func program(tb testing.TB, code int, name string, args ...string) string {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		tb.Fatal(err)
	}
	if got := cmd.ProcessState.ExitCode(); got != code {
		tb.Fatalf("%s %s: exit %d, want %d\n%s\n%s", name, strings.Join(args, " "), got, code, &stderr, &stdout)
	}
	return stdout.String()
}

// results runs a command that takes --out, and returns what it wrote there.
func results(tb testing.TB, code int, args ...string) []reports.Scenario {
	tb.Helper()
	out := tb.TempDir()
	tb.Log("\n" + unkind(tb, code, append(args, "--out", out)...))
	written, err := reports.Read(out)
	NewWithT(tb).Expect(err).NotTo(HaveOccurred())
	return written.Scenarios
}

// up leaves a broken lab running until the test ends, and returns its name.
func up(tb testing.TB, scenario string, flags ...string) string {
	tb.Helper()
	name := strings.ToLower(tb.Name())
	unkind(tb, 0, append([]string{"up", scenario, "--name", name}, flags...)...)
	tb.Cleanup(func() { unkind(tb, 0, "down", name) })
	return name
}

// on runs a script on a lab's node.
func on(tb testing.TB, lab, node, script string) string {
	tb.Helper()
	return unkind(tb, 0, "shell", lab, node, "--", "bash", "-ec", script)
}

func write(tb testing.TB, dir, name, content string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	NewWithT(tb).Expect(os.WriteFile(path, []byte(content), 0o700)).To(Succeed())
	return path
}

func outsideCI(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too long for CI; make e2e-all runs it")
	}
}

// sideBySide is for a long test that mostly waits, and that counts nothing on the host.
func sideBySide(t *testing.T) {
	t.Helper()
	outsideCI(t)
	t.Parallel()
}
