package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
)

const (
	// linger is how long output is still awaited from processes that a finished command left behind.
	linger = time.Second
	// pipeCapacity is what a pipe holds, so one read of this size empties it.
	pipeCapacity = 64 << 10
)

// run returns the exit code as a shell would report it.
func run(ctx context.Context, request wire.Frame, stdin io.Reader, replies *replies) int {
	args := strings.Split(string(request.Data), "\x00")
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = "/"
	cmd.Env = os.Environ()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	streams, err := start(cmd, request)
	defer streams.close()
	if err != nil {
		_ = replies.send(wire.Frame{Kind: wire.Stderr, Data: fmt.Appendln(nil, err)})
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return 127
		}
		return 126
	}

	go streams.feed(stdin)
	var forwarding sync.WaitGroup
	for kind, output := range streams.outputs {
		forwarding.Go(func() { forward(output, kind, replies) })
	}
	err = cmd.Wait()
	for _, output := range streams.outputs {
		_ = output.SetReadDeadline(time.Now().Add(linger))
	}
	forwarding.Wait()
	return exitCode(cmd, err)
}

func forward(output *os.File, kind wire.Kind, replies *replies) {
	buffer := make([]byte, pipeCapacity)
	for last := false; ; {
		n, err := output.Read(buffer)
		if n > 0 && replies.send(wire.Frame{Kind: kind, Data: buffer[:n]}) != nil {
			return
		}
		switch {
		case last:
			return
		case errors.Is(err, os.ErrDeadlineExceeded):
			// The time may have gone on a slow host, with the command's own last words still in the pipe.
			last = true
			_ = output.SetReadDeadline(time.Now().Add(linger))
		case err != nil:
			return
		}
	}
}

func exitCode(cmd *exec.Cmd, err error) int {
	if err != nil && cmd.ProcessState == nil {
		return 126
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}
