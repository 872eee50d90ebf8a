package guest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
)

// streams are the agent's ends of a command's standard streams.
type streams struct {
	input    *os.File
	outputs  map[wire.Kind]*os.File
	terminal bool
}

// start returns streams that must be closed even after an error.
func start(cmd *exec.Cmd, request wire.Frame) (streams, error) {
	if request.Kind == wire.RunInTerminal {
		return startInTerminal(cmd, uint16(request.Number>>16), uint16(request.Number))
	}
	stdin, input, inErr := os.Pipe()
	output, stdout, outErr := os.Pipe()
	complaints, stderr, errErr := os.Pipe()
	defer func() { _, _, _ = stdin.Close(), stdout.Close(), stderr.Close() }()
	ours := streams{input: input, outputs: map[wire.Kind]*os.File{wire.Stdout: output, wire.Stderr: complaints}}
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		return ours, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	return ours, cmd.Start()
}

func startInTerminal(cmd *exec.Cmd, rows, columns uint16) (streams, error) {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return streams{}, err
	}
	ours := streams{input: master, outputs: map[wire.Kind]*os.File{wire.Stdout: master}, terminal: true}
	var unlock, number uint32
	size := [4]uint16{rows, columns}
	err = errors.Join(
		ioctl(master, syscall.TIOCSPTLCK, unsafe.Pointer(&unlock)),
		ioctl(master, syscall.TIOCGPTN, unsafe.Pointer(&number)),
		ioctl(master, syscall.TIOCSWINSZ, unsafe.Pointer(&size)))
	if err != nil {
		return ours, err
	}
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		return ours, err
	}
	defer terminal.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.Env = append(cmd.Env, "TERM=xterm")
	cmd.SysProcAttr.Setctty = true
	return ours, cmd.Start()
}

// ioctl avoids File.Fd, which would turn deadlines off.
func ioctl(file *os.File, request uintptr, argument unsafe.Pointer) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var errno syscall.Errno
	err = raw.Control(func(fd uintptr) { _, _, errno = syscall.Syscall(syscall.SYS_IOCTL, fd, request, uintptr(argument)) })
	if errno != 0 {
		return errno
	}
	return err
}

func (s streams) feed(stdin io.Reader) {
	_, _ = io.Copy(s.input, stdin)
	if s.terminal {
		_, _ = s.input.WriteString("\x04") // a terminal's end of input
	} else {
		s.input.Close()
	}
}

func (s streams) close() {
	s.input.Close()
	for _, output := range s.outputs {
		output.Close()
	}
}
