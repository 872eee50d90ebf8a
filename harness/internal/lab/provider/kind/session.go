package kind

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
	"github.com/unkind-lab/unkind/harness/internal/node"
)

// connect returns the session with the container's agent, and starts an agent if there is none. One exec so carries
// all commands: each of its own would cost the engine 50 ms of CPU.
func (c *container) connect(ctx context.Context) (*agent.Session, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if c.session != nil && !c.session.Lost() {
		return c.session, nil
	}
	near, far := net.Pipe()
	running, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	ended := make(chan error, 1)
	go func() {
		defer far.Close()
		var said strings.Builder
		code, err := c.exec(running, node.Command{Args: []string{enterProgram, agentProgram, wire.Stdio}, Stdin: far, Stdout: far, Stderr: &said})
		if err == nil {
			err = fmt.Errorf("its agent exited with %d: %s", code, strings.TrimSpace(said.String()))
		}
		ended <- err
	}()
	session, err := agent.Greet(ctx, connection{near, hangUp})
	if err != nil {
		return nil, <-ended
	}
	c.session = session
	return session, nil
}

// connection ends its exec when it is closed.
type connection struct {
	net.Conn
	hangUp context.CancelFunc
}

func (c connection) Close() error {
	c.hangUp()
	return c.Conn.Close()
}
