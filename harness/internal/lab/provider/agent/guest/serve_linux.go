package guest

import (
	"context"
	"io"
	"sync"

	"github.com/hashicorp/yamux"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
)

// Serve answers one connection until it ends, and then kills the commands that still run for it.
func Serve(conn io.ReadWriteCloser) error {
	defer conn.Close()
	if _, err := io.WriteString(conn, wire.Greeting); err != nil {
		return err
	}
	session, err := yamux.Server(conn, wire.Config())
	if err != nil {
		return err
	}
	defer session.Close()
	ctx, killAll := context.WithCancel(context.Background())
	defer killAll()

	running := commands{kills: map[uint32]context.CancelFunc{}}
	for {
		stream, err := session.AcceptStream()
		if err != nil {
			return nil // the host has gone
		}
		// Streams arrive in order, so a command is known before any request to kill it.
		go running.answer(running.add(ctx, stream.StreamID()), stream)
	}
}

type commands struct {
	mu    sync.Mutex
	kills map[uint32]context.CancelFunc
}

func (c *commands) add(ctx context.Context, id uint32) context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, c.kills[id] = context.WithCancel(ctx)
	return ctx
}

func (c *commands) kill(id uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kill, ok := c.kills[id]; ok {
		kill()
		delete(c.kills, id)
	}
}

func (c *commands) answer(ctx context.Context, stream *yamux.Stream) {
	defer stream.Close()
	defer c.kill(stream.StreamID())
	request, err := wire.Read(stream)
	switch {
	case err != nil:
	case request.Kind == wire.Kill:
		c.kill(request.Number)
	default:
		replies := &replies{stream: stream}
		code := run(ctx, request, stream, replies)
		_ = replies.send(wire.Frame{Kind: wire.Exit, Number: uint32(code)})
	}
}

// replies keeps the frames of a command's two outputs whole.
type replies struct {
	mu     sync.Mutex
	stream io.Writer
}

func (r *replies) send(frame wire.Frame) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return wire.Write(r.stream, frame)
}
