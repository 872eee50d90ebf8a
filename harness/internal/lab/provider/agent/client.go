package agent

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"github.com/gofrs/flock"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
)

// ErrStopped says that nothing listens on the VM's sockets.
var ErrStopped = errors.New("the VM is not running")

// Socket is the host's end of one of the ports of the VM whose sockets start with prefix.
func Socket(prefix string, port int) string { return fmt.Sprintf("%s.%d", prefix, port) }

// Client keeps one session with a VM, and makes another when that one is lost.
type Client struct {
	prefix  string
	turn    chan struct{}
	session *Session
}

// NewClient connects to nothing yet.
func NewClient(prefix string) *Client {
	return &Client{prefix: prefix, turn: make(chan struct{}, 1)}
}

// Session waits until the agent answers, the VM stops or ctx ends.
func (c *Client) Session(ctx context.Context) (*Session, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if c.session != nil && !c.session.Lost() {
		return c.session, nil
	}
	// A serial port has no connections, and a guest can miss that one client followed another. It then stays
	// silent, until we hang up and try the next port.
	patience := time.Second
	for port := rand.N(wire.Ports); ; port = (port + 1) % wire.Ports {
		session, err := connect(ctx, Socket(c.prefix, port), patience)
		switch {
		case err == nil:
			c.session = session
			return session, nil
		case ctx.Err() != nil:
			return nil, fmt.Errorf("%w: %w", err, context.Cause(ctx))
		case errors.Is(err, ErrStopped):
			return nil, err
		}
		patience = min(2*patience, 8*time.Second)
		time.Sleep(20 * time.Millisecond)
	}
}

func connect(ctx context.Context, socket string, patience time.Duration) (*Session, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	claim := flock.New(socket + ".lock")
	claimed, err := claim.TryLock()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrStopped, err)
	}
	if !claimed {
		return nil, fmt.Errorf("other processes hold the VM's %d ports", wire.Ports)
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		claim.Close()
		if temporary := net.Error(nil); errors.As(err, &temporary) && temporary.Timeout() {
			return nil, err // the backlog is full
		}
		return nil, fmt.Errorf("%w: %w", ErrStopped, err)
	}
	return Greet(ctx, claimedConn{conn, claim})
}

// claimedConn gives its port back when it is closed.
type claimedConn struct {
	net.Conn
	claim *flock.Flock
}

func (c claimedConn) Close() error { return errors.Join(c.Conn.Close(), c.claim.Close()) }
