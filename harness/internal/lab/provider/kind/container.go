package kind

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/client"
	"golang.org/x/term"

	"github.com/unkind-lab/unkind/harness/internal/lab/engine"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/speed"
	"github.com/unkind-lab/unkind/harness/internal/wait"
)

// container is a node.
type container struct {
	docker *engine.Engine
	id     string
	name   string

	// turn guards session, with a wait that can be cancelled.
	turn    chan struct{}
	session *agent.Session
}

func newContainer(docker *engine.Engine, id, name string) *container {
	return &container{docker: docker, id: id, name: name, turn: make(chan struct{}, 1)}
}

func (c *container) Name() string { return c.name }

func (c *container) Run(ctx context.Context, cmd node.Command) error {
	if cmd.Terminal {
		entered := cmd
		entered.Args = append([]string{enterProgram}, cmd.Args...)
		code, err := c.exec(ctx, entered)
		return c.outcome(ctx, cmd, code, err)
	}
	session, err := c.connect(ctx)
	if err != nil {
		return c.outcome(ctx, cmd, 0, err)
	}
	code, err := session.Run(ctx, cmd)
	return c.outcome(ctx, cmd, code, err)
}

// runAsIs leaves a command all the container's capabilities.
func (c *container) runAsIs(ctx context.Context, cmd node.Command) error {
	code, err := c.exec(ctx, cmd)
	return c.outcome(ctx, cmd, code, err)
}

func (c *container) outcome(ctx context.Context, cmd node.Command, code int, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("reaching %s: %w", c.name, err)
	case code != 0:
		return &node.ExitError{Node: c.name, Args: cmd.Args, Code: code}
	}
	return nil
}

func (c *container) exec(ctx context.Context, cmd node.Command) (int, error) {
	options := client.ExecCreateOptions{
		Cmd: cmd.Args, TTY: cmd.Terminal,
		AttachStdin: cmd.Stdin != nil, AttachStdout: true, AttachStderr: true,
	}
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); cmd.Terminal && err == nil {
		options.ConsoleSize = client.ConsoleSize{Width: uint(width), Height: uint(height)}
	}
	created, err := c.docker.ExecCreate(ctx, c.id, options)
	if err != nil {
		return 0, err
	}
	streams, err := c.docker.ExecAttach(ctx, created.ID, client.ExecAttachOptions{TTY: cmd.Terminal})
	if err != nil {
		return 0, err
	}
	defer streams.Close()
	defer context.AfterFunc(ctx, streams.Close)()
	if cmd.Stdin != nil {
		go func() {
			// A command need not read all its input, and its exit code says whether that mattered.
			_, _ = io.Copy(streams.Conn, cmd.Stdin)
			_ = streams.CloseWrite()
		}()
	}
	stdout, stderr := cmp.Or(cmd.Stdout, io.Discard), cmp.Or(cmd.Stderr, io.Discard)
	if cmd.Terminal {
		_, err = io.Copy(stdout, streams.Reader)
	} else {
		_, err = stdcopy.StdCopy(stdout, stderr, streams.Reader)
	}
	if err != nil {
		return 0, err
	}
	return c.exitCode(ctx, created.ID)
}

func (c *container) exitCode(ctx context.Context, execID string) (code int, err error) {
	err = wait.Until(ctx, "the exit code", speed.Scale(30*time.Second), func(ctx context.Context) error {
		state, err := c.docker.ExecInspect(ctx, execID, client.ExecInspectOptions{})
		if err == nil && state.Running {
			return fmt.Errorf("process %d still runs", state.PID)
		}
		code = state.ExitCode
		return err
	})
	return code, err
}

// Reboot implements node.Rebooter.
func (c *container) Reboot(ctx context.Context) error {
	patience := 3 * speed.Slowness()
	// Podman's own restart can keep the network namespace, whose link went with the old node.
	_, err := c.docker.ContainerStop(ctx, c.id, client.ContainerStopOptions{Timeout: &patience})
	if err == nil {
		_, err = c.docker.ContainerStart(ctx, c.id, client.ContainerStartOptions{})
	}
	if err != nil {
		return fmt.Errorf("restarting %s: %w", c.name, err)
	}
	return wait.Until(ctx, c.name+" to boot", speed.Scale(time.Minute), func(ctx context.Context) error {
		_, err := node.Output(ctx, c, "systemctl", "is-active", "basic.target")
		return err
	})
}

// Console implements provider.Console.
func (c *container) Console(ctx context.Context) ([]byte, error) {
	logs, err := c.docker.ContainerLogs(ctx, c.id, client.ContainerLogsOptions{ShowStdout: true, ShowStderr: true})
	if err != nil {
		return nil, err
	}
	defer logs.Close()
	var console bytes.Buffer
	_, err = console.ReadFrom(logs)
	return console.Bytes(), err
}

// dockerContainer is a node.Disk. Podman's container is not, as it would give every file to root.
type dockerContainer struct{ *container }

func newNode(docker *engine.Engine, id, name string) node.Node {
	c := newContainer(docker, id, name)
	if docker.Podman {
		return c
	}
	return dockerContainer{c}
}

func (c dockerContainer) Unpack(ctx context.Context, archive io.Reader) error {
	_, err := c.docker.CopyToContainer(ctx, c.id, client.CopyToContainerOptions{
		DestinationPath: "/", Content: archive, AllowOverwriteDirWithFile: true,
	})
	if err != nil {
		return fmt.Errorf("unpacking on %s: %w", c.name, err)
	}
	return nil
}
