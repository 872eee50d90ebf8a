// Package wire is what the host and the agent on a machine say to each other.
//
// The agent sends Greeting, and from then on the connection carries one stream per request. A Run request is
// followed by the command's standard input, and is answered by Stdout and Stderr frames and then one Exit.
package wire

import (
	"encoding/binary"
	"fmt"
	"io"
	"time"

	"github.com/hashicorp/yamux"
)

const (
	// Greeting tells a new connection from the remains of an earlier one.
	Greeting = "unkind agent\n"
	// Stdio is the argument that has the agent serve one connection on its standard input and output.
	Stdio = "stdio"
	// PortPrefix starts the name of each virtio-serial port that the agent serves.
	PortPrefix = "org.unkind.agent."
	// Ports is how many processes can be connected to one VM at a time.
	Ports = 8

	largestFrame = 16 << 20
)

// Kind says what a frame is for.
type Kind uint32

// The kinds of frame.
const (
	// Run has the arguments, separated by NUL, as Data.
	Run Kind = iota + 1
	// RunInTerminal is Run with rows<<16 | columns as Number.
	RunInTerminal
	// Kill has the stream of the command to end as Number.
	Kill
	Stdout
	Stderr
	// Exit has the exit code as Number.
	Exit
)

// Frame is one message.
type Frame struct {
	Kind   Kind
	Number uint32
	Data   []byte
}

// Write sends a frame in one call of w.Write.
func Write(w io.Writer, frame Frame) error {
	message := make([]byte, 0, 12+len(frame.Data))
	for _, field := range []uint32{uint32(frame.Kind), frame.Number, uint32(len(frame.Data))} {
		message = binary.BigEndian.AppendUint32(message, field)
	}
	_, err := w.Write(append(message, frame.Data...))
	return err
}

// Read receives one frame and not a byte more.
func Read(r io.Reader) (Frame, error) {
	var header [12]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return Frame{}, err
	}
	size := binary.BigEndian.Uint32(header[8:])
	if size > largestFrame {
		return Frame{}, fmt.Errorf("a frame of %d bytes is too large", size)
	}
	frame := Frame{
		Kind:   Kind(binary.BigEndian.Uint32(header[0:])),
		Number: binary.BigEndian.Uint32(header[4:]),
		Data:   make([]byte, size),
	}
	_, err := io.ReadFull(r, frame.Data)
	return frame, err
}

// Config is the multiplexer's configuration at both ends. It has next to no time-outs, because a VM may be paused
// or starved, and a half-closed stream is only a command whose input has ended.
func Config() *yamux.Config {
	config := yamux.DefaultConfig()
	config.EnableKeepAlive = false
	config.ConnectionWriteTimeout = 10 * time.Minute
	config.StreamOpenTimeout = 0
	config.StreamCloseTimeout = 0
	config.MaxStreamWindowSize = 1 << 20
	config.LogOutput = io.Discard
	return config
}
