//go:build e2e

package provider_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/wait"
)

func exitCodes(t *testing.T, l lab) {
	output, err := node.Output(t.Context(), l.Nodes[0], "sh", "-c", "echo out; echo err >&2; exit 7")
	var exit *node.ExitError
	if !errors.As(err, &exit) {
		t.Fatalf("got %v, want an exit", err)
	}
	equal(t, "code", exit.Code, 7)
	equal(t, "node", exit.Node, "first")
	equal(t, "standard output", output, "out\n")
	equal(t, "standard error", exit.Output, "err\n")

	_, err = node.Output(t.Context(), l.Nodes[0], "no-such-program")
	equal(t, "a missing program exited", node.Exited(err), true)
	output = must(node.Output(t.Context(), l.Nodes[0], "printf", "[%s]", "a b", "", "$HOME", "'\n"))(t)
	equal(t, "arguments", output, "[a b][][$HOME]['\n]")
}

func environment(t *testing.T, l lab) {
	equal(t, "user and home", sh(t, l.Nodes[0], `echo $EUID $HOME`), "0 /root")
	contains(t, sh(t, l.Nodes[0], `echo ":$PATH:"`), ":/usr/local/sbin:", ":/usr/local/bin:", ":/usr/sbin:", ":/usr/bin:")
	equal(t, "input that was not given", sh(t, l.Nodes[0], "wc -c"), "0")
}

// echo starts cat, and returns a function that has it repeat a line and one that ends it.
func echo(t *testing.T, n node.Node) (say func(line string), end func()) {
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- n.Run(t.Context(), node.Command{Args: []string{"cat"}, Stdin: stdin, Stdout: stdout})
		stdin.Close()
		stdout.Close()
	}()
	lines := bufio.NewReader(output)
	say = func(line string) {
		must(fmt.Fprintln(input, line))(t)
		equal(t, "echo", must(lines.ReadString('\n'))(t), line+"\n")
	}
	return say, func() {
		input.Close()
		check(t, <-done)
	}
}

func streaming(t *testing.T, l lab) {
	say, end := echo(t, l.Nodes[0])
	say("each line comes back")
	equal(t, "a command meanwhile", sh(t, l.Nodes[0], "echo other"), "other")
	say("before the next is sent")
	end()

	endless, input := io.Pipe()
	defer input.Close()
	equal(t, "a command that ends before its input", must(node.Pipe(t.Context(), l.Nodes[0], endless, "echo", "done"))(t), "done\n")
}

func largeFiles(t *testing.T, l lab) {
	content := make([]byte, 32<<20)
	must(rand.Read(content))(t)
	check(t, node.WriteFile(t.Context(), l.Nodes[0], "/var/tmp/large", content, 0o600))
	equal(t, "checksum on the node", sh(t, l.Nodes[0], "sha256sum </var/tmp/large"), fmt.Sprintf("%x  -", sha256.Sum256(content)))
	back := must(node.ReadFile(t.Context(), l.Nodes[0], "/var/tmp/large"))(t)
	equal(t, "read back whole", bytes.Equal(back, content), true)
	sh(t, l.Nodes[0], "rm /var/tmp/large")
}

func unpacking(t *testing.T, l lab) {
	disk, direct := l.Nodes[0].(node.Disk)
	if !direct {
		t.Skip("its files come through a command")
	}
	const describe = `cd /; find {opt,var}/packed -printf '%p %U:%G %m %n %y %s %l\n' | grep -v ' d ' | sort
		python3 -c 'import os; print(os.getxattr("/var/packed", "trusted.overlay.opaque"))'`
	want := sh(t, l.Nodes[1], `mkdir /{opt,var}/packed; cd /var/packed; echo a >file; chown 12:34 file; chmod 4750 file; ln file hard
		ln -s /nowhere /opt/packed/soft; mknod whiteout c 0 0; truncate -s 1M sparse
		python3 -c 'import os; os.setxattr(".", "trusted.overlay.opaque", b"y")'
		`+describe)
	var archive bytes.Buffer
	check(t, node.Stream(t.Context(), l.Nodes[1], &archive, "tar", "-cSC/", "--xattrs", "--xattrs-include=*", "opt/packed", "var/packed"))
	check(t, disk.Unpack(t.Context(), &archive))
	equal(t, "the files", sh(t, l.Nodes[0], describe), want)
}

func terminal(t *testing.T, l lab) {
	var output strings.Builder
	check(t, l.Nodes[0].Run(t.Context(), node.Command{Args: []string{"tty"}, Stdout: &output, Terminal: true}))
	contains(t, output.String(), "/dev/pts/")
	equal(t, "without one", sh(t, l.Nodes[0], "tty || true"), "not a tty")
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func cancellation(t *testing.T, l lab) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	started := writerFunc(func([]byte) { cancel() })
	err := l.Nodes[0].Run(ctx, node.Command{Args: []string{"sh", "-c", "echo started; exec sleep 86400"}, Stdout: started})
	if !errors.Is(err, context.Canceled) || node.Exited(err) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	equal(t, "the next command", sh(t, l.Nodes[0], "echo next"), "next")
}

// eventually is for a server that may not be listening yet.
func eventually(t *testing.T, n node.Node, script string, args ...string) (output string) {
	t.Helper()
	check(t, wait.Until(t.Context(), script, 2*time.Minute, func(ctx context.Context) (err error) {
		output, err = node.Script(ctx, n, script, args...)
		return err
	}))
	return strings.TrimSpace(output)
}
