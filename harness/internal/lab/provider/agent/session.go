// Package agent runs commands on a machine over one connection that does not use its network, so that no fault in
// its firewall, resolver or SSH server cuts the lab off from it.
package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
	"github.com/unkind-lab/unkind/harness/internal/node"
)

// Session is one connection to an agent. It carries any number of commands at once.
type Session struct {
	mux *yamux.Session
}

// Greet waits for the agent at the other end of conn. It closes conn on an error.
func Greet(ctx context.Context, conn io.ReadWriteCloser) (*Session, error) {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	greeting := make([]byte, len(wire.Greeting))
	if _, err := io.ReadFull(conn, greeting); err != nil || string(greeting) != wire.Greeting {
		conn.Close()
		return nil, errors.New("the agent did not answer")
	}
	mux, err := yamux.Client(conn, wire.Config())
	if err == nil {
		_, err = mux.Ping()
	}
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("the agent stopped answering: %w", err)
	}
	return &Session{mux: mux}, nil
}

// Lost reports whether the connection has ended.
func (s *Session) Lost() bool { return s.mux.IsClosed() }

// Close ends the session and its commands.
func (s *Session) Close() { s.mux.Close() }

// Run returns the command's exit code. When ctx ends or one of the command's streams fails, the command is killed
// with its process group.
func (s *Session) Run(ctx context.Context, cmd node.Command) (int, error) {
	if len(cmd.Args) == 0 || strings.Contains(strings.Join(cmd.Args, ""), "\x00") {
		return 0, errors.New("a command needs a program, and its arguments cannot hold NUL")
	}
	request := wire.Frame{Kind: wire.Run, Data: []byte(strings.Join(cmd.Args, "\x00"))}
	if cmd.Terminal {
		size, restore := takeTerminal(cmd)
		defer restore()
		request.Kind, request.Number = wire.RunInTerminal, size
	}
	stream, err := s.open(ctx)
	if err != nil {
		return 0, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	go func() {
		if err := send(stream, request, cmd.Stdin); err != nil {
			fail(err)
		}
	}()

	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = stream.SetReadDeadline(time.Now())
		close(interrupted)
	})
	code, err := receive(stream, cmd)
	if !stop() {
		<-interrupted
		err = context.Cause(ctx)
	}
	if err != nil {
		go s.kill(stream)
		return 0, err
	}
	go stream.Close()
	return code, nil
}

// open heeds ctx, which yamux does not: it waits for as long as a stuck guest reads nothing.
func (s *Session) open(ctx context.Context) (*yamux.Stream, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	opened := make(chan *yamux.Stream)
	go func() {
		stream, _ := s.mux.OpenStream()
		select {
		case opened <- stream:
		case <-ctx.Done():
			if stream != nil {
				stream.Close()
			}
		}
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case stream := <-opened:
		if stream == nil {
			return nil, ErrLost
		}
		return stream, nil
	}
}

// kill keeps the command's input open until it is dead, lest it take a part of its input for the whole.
func (s *Session) kill(command *yamux.Stream) {
	defer command.Close()
	stream, err := s.mux.OpenStream()
	if err != nil {
		return
	}
	_ = wire.Write(stream, wire.Frame{Kind: wire.Kill, Number: command.StreamID()})
	stream.Close()
	_ = command.SetReadDeadline(time.Time{})
	_, _ = io.Copy(io.Discard, command)
}
