package agent_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/guest"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
	"github.com/unkind-lab/unkind/harness/internal/node"
)

// connect returns a session with an agent in this process, and the agent's end of the connection.
func connect(t *testing.T) (*WithT, *agent.Session, net.Conn) {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	ours, theirs := net.Pipe()
	go func() { _ = guest.Serve(theirs) }()
	session, err := agent.Greet(t.Context(), ours)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(session.Close)
	return g, session, theirs
}

func shell(script string, args ...string) []string {
	return append([]string{"sh", "-c", script}, args...)
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestExitCodes(t *testing.T) {
	g, session, _ := connect(t)
	for want, args := range map[int][]string{0: {"true"}, 7: shell("exit 7"), 126: {os.DevNull}, 127: {"no-such-program"}, 137: shell("kill -9 $$")} {
		g.Expect(session.Run(t.Context(), node.Command{Args: args})).To(Equal(want), "%q", args)
	}
}

func TestStreamsKeepEveryByteApart(t *testing.T) {
	g, session, _ := connect(t)
	input := make([]byte, 5<<20)
	_, _ = rand.Read(input)
	var stdout, stderr bytes.Buffer
	cmd := node.Command{Args: shell(`cat; printf %s "$0" >&2`, "\xff"), Stdin: bytes.NewReader(input), Stdout: &stdout, Stderr: &stderr}
	g.Expect(session.Run(t.Context(), cmd)).To(BeZero())
	g.Expect(bytes.Equal(stdout.Bytes(), input)).To(BeTrue())
	g.Expect(stderr.String()).To(Equal("\xff"))
}

func TestTerminal(t *testing.T) {
	g, session, _ := connect(t)
	var output strings.Builder
	g.Expect(session.Run(t.Context(), node.Command{Args: []string{"stty", "size"}, Stdout: &output, Terminal: true})).To(BeZero())
	g.Expect(output.String()).To(ContainSubstring("24 80"))
}

// gone counts a zombie, as nothing may be reaping orphans where the tests run.
func gone(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err != nil || strings.Contains(string(stat), ") Z ")
}

func TestBackgroundProcessOutlivesItsCommand(t *testing.T) {
	g, session, _ := connect(t)
	var output strings.Builder
	g.Expect(session.Run(t.Context(), node.Command{Args: shell("sleep 600 & printf $!"), Stdout: &output})).To(BeZero())
	g.Expect(gone(output.String())).To(BeFalse())
	pid, err := strconv.Atoi(output.String())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())
}

func TestCancellingKillsChildren(t *testing.T) {
	g, session, _ := connect(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pid string
	// The input fills every buffer, and must not hold up the request to kill.
	_, err := session.Run(ctx, node.Command{Args: shell("sleep 600 & printf $!; wait"), Stdin: rand.Reader,
		Stdout: writerFunc(func(p []byte) { pid = string(p); cancel() })})
	g.Expect(err).To(MatchError(context.Canceled))
	g.Eventually(gone).WithArguments(pid).Should(BeTrue())
}

func TestLostConnectionEndsBothSides(t *testing.T) {
	g, session, theirs := connect(t)
	var pid string
	_, err := session.Run(t.Context(), node.Command{Args: shell("printf $$; exec sleep 600"),
		Stdout: writerFunc(func(p []byte) { pid = string(p); theirs.Close() })})
	g.Expect(err).To(MatchError(agent.ErrLost))
	g.Eventually(gone).WithArguments(pid).Should(BeTrue())
}

func TestFailedInputIsNoSuccess(t *testing.T) {
	g, session, _ := connect(t)
	failure := errors.New("unreadable")
	_, err := session.Run(t.Context(), node.Command{Args: []string{"cat"}, Stdin: io.MultiReader(strings.NewReader("half"), iotest.ErrReader(failure))})
	g.Expect(err).To(MatchError(failure))
}

func TestClientsShareThePortsAndReconnect(t *testing.T) {
	g := NewWithT(t)
	dir, err := os.MkdirTemp("/tmp", "ports") // short enough for a socket
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { os.RemoveAll(dir) })
	prefix := filepath.Join(dir, "vm")
	_, err = agent.NewClient(prefix).Session(t.Context())
	g.Expect(err).To(MatchError(agent.ErrStopped))

	for port := range wire.Ports {
		listener, err := net.Listen("unix", agent.Socket(prefix, port))
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { listener.Close() })
		go func() {
			// One client at a time, like QEMU.
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				_ = guest.Serve(conn)
			}
		}()
	}
	var client *agent.Client
	var session *agent.Session
	for range wire.Ports {
		client = agent.NewClient(prefix)
		session, err = client.Session(t.Context())
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(session.Close)
	}
	g.Expect(client.Session(t.Context())).To(BeIdenticalTo(session))
	session.Close()
	session, err = client.Session(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	defer session.Close()
	g.Expect(session.Run(t.Context(), node.Command{Args: shell("exit 3")})).To(Equal(3))
}
