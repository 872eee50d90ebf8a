//go:build e2e

package provider_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/node"
)

func open(t *testing.T, l lab) {
	say, end := echo(t, l.Nodes[0])
	say("before")
	again := must(newProvider(t, l.kind, l.cache).Open(t.Context(), l.spec))(t)
	equal(t, "slowness", again.Slowness, l.Slowness)
	equal(t, "from another provider", sh(t, again.Nodes[1], "uname -n"), l.Nodes[1].Name())

	request := must(json.Marshal(visit{l.kind, l.spec}))(t)
	// More visits than a VM has ports, as each process must give its own back.
	for range 10 {
		cmd := exec.CommandContext(t.Context(), must(os.Executable())(t))
		cmd.Env = append(os.Environ(), visitVariable+"="+string(request))
		output, _ := cmd.CombinedOutput()
		equal(t, "from another process", string(output), "first\n")
	}
	say("after")
	end()
}

func killedAgent(t *testing.T, l lab) {
	if _, err := node.Script(t.Context(), l.Nodes[0], "kill -9 $PPID"); err == nil || node.Exited(err) {
		t.Errorf("got %v, want the command to be lost", err)
	}
	equal(t, "a later command", eventually(t, l.Nodes[0], "echo later"), "later")
}

func reboot(t *testing.T, l lab) {
	n := l.Nodes[0]
	sh(t, n, "echo kept >/root/file; touch /run/lost; echo '192.0.2.99 added' >>/etc/hosts; echo 'options ndots:2' >>/etc/resolv.conf")
	check(t, node.Reboot(t.Context(), n))
	equal(t, "files", sh(t, n, "cat /root/file; [ ! -e /run/lost ] || echo not rebooted"), "kept")
	contains(t, sh(t, n, "cat /etc/hosts /etc/resolv.conf"), "192.0.2.99 added", "options ndots:2")
	hasAddresses(t, n, l.spec.Family.Node(0))
	reachesOutside(t, n)
}

func deletion(t *testing.T, l lab) {
	for range 2 {
		check(t, newProvider(t, l.kind, l.cache).Delete(t.Context(), provider.Spec{Lab: l.spec.Lab, Dir: l.spec.Dir}))
	}
	for _, n := range append(l.Nodes, l.Gateway) {
		if _, err := node.Output(t.Context(), n, "true"); err == nil || node.Exited(err) {
			t.Errorf("on %s after the lab was deleted: got %v, want it to be unreachable", n.Name(), err)
		}
	}
	leftNothing(t, l.spec)
}

// leftNothing allows a provider its small notes in the lab's folder, which is the caller's to remove.
func leftNothing(t *testing.T, spec provider.Spec) {
	t.Helper()
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline"))(t) {
		if command, _ := os.ReadFile(path); strings.Contains(string(command), spec.Lab) {
			t.Errorf("still running: %q", command)
		}
	}
	check(t, filepath.Walk(spec.Dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.Size() > 4<<10 {
			t.Errorf("left behind: %s", path)
		}
		return err
	}))
}
