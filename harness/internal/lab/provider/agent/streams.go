package agent

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
	"github.com/unkind-lab/unkind/harness/internal/node"
)

// ErrLost says that the machine stopped or restarted, or that its agent did.
var ErrLost = errors.New("the connection to the machine was lost")

// send reports only a failure to read stdin. A command need not read its input, and receive notices a lost machine.
func send(stream io.WriteCloser, request wire.Frame, stdin io.Reader) error {
	if wire.Write(stream, request) == nil && stdin != nil {
		buffer := make([]byte, 128<<10)
		for {
			n, err := stdin.Read(buffer)
			if _, refused := stream.Write(buffer[:n]); refused != nil || err == io.EOF {
				break
			}
			if err != nil {
				return fmt.Errorf("reading the command's input: %w", err)
			}
		}
	}
	stream.Close()
	return nil
}

func receive(stream io.Reader, cmd node.Command) (int, error) {
	outputs := map[wire.Kind]io.Writer{wire.Stdout: cmd.Stdout, wire.Stderr: cmd.Stderr}
	for {
		frame, err := wire.Read(stream)
		if err != nil {
			return 0, ErrLost
		}
		if frame.Kind == wire.Exit {
			return int(frame.Number), nil
		}
		if output := outputs[frame.Kind]; output != nil {
			if _, err := output.Write(frame.Data); err != nil {
				return 0, fmt.Errorf("writing the command's output: %w", err)
			}
		}
	}
}

// takeTerminal hands every key of the user's terminal, if there is one, to the command.
func takeTerminal(cmd node.Command) (size uint32, restore func()) {
	rows, columns, restore := 24, 80, func() {}
	if file, ok := cmd.Stdout.(*os.File); ok {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			rows, columns = height, width
		}
	}
	if file, ok := cmd.Stdin.(*os.File); ok {
		if state, err := term.MakeRaw(int(file.Fd())); err == nil {
			restore = func() { _ = term.Restore(int(file.Fd()), state) }
		}
	}
	return uint32(rows<<16 | columns), restore
}
