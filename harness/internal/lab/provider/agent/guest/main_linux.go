package guest

import (
	"io"
	"log"
	"os"
	"runtime"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
)

// Main is the agent. Commands get its environment.
func Main() {
	// The agent only moves bytes, and waking a thread on another CPU costs more than that.
	runtime.GOMAXPROCS(1)
	if len(os.Args) > 1 && os.Args[1] == wire.Stdio {
		if err := Serve(stdio{os.Stdin, os.Stdout}); err != nil {
			log.Fatal(err)
		}
		return
	}
	// A command is no part of the agent's service, and must not see systemd's variables.
	os.Clearenv()
	for name, value := range map[string]string{
		"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "USER": "root", "LOGNAME": "root",
	} {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	servePorts()
}

type stdio struct {
	io.Reader
	io.WriteCloser
}
