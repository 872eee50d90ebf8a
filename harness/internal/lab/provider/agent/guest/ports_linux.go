package guest

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
)

// servePorts serves the ports of a VM for ever.
func servePorts() {
	devices := ports()
	if len(devices) < wire.Ports {
		log.Fatalf("found %d of %d virtio-serial ports", len(devices), wire.Ports) // systemd starts the agent again
	}
	for _, device := range devices {
		go servePort(device)
	}
	select {}
}

// ports reads sysfs, because a guest may have no udev to make /dev/virtio-ports.
func ports() []string {
	var devices []string
	files, _ := filepath.Glob("/sys/class/virtio-ports/*/name")
	for _, file := range files {
		if name, err := os.ReadFile(file); err == nil && strings.HasPrefix(string(name), wire.PortPrefix) {
			devices = append(devices, "/dev/"+filepath.Base(filepath.Dir(file)))
		}
	}
	return devices
}

// servePort opens the port anew for each connection, which discards what the last one left unread.
// A write to a port waits until the host has connected, so the greeting doubles as accept.
func servePort(device string) {
	for {
		port, err := os.OpenFile(device, os.O_RDWR, 0)
		if err == nil {
			err = Serve(port)
		}
		if err != nil {
			log.Print(err)
			time.Sleep(time.Second)
		}
	}
}
