package libvirt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/libvirt/daemon"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/libvirt/disk"
	"github.com/unkind-lab/unkind/internal/gobuild"
	"github.com/unkind-lab/unkind/internal/host"
)

// need is a program and the Debian packages that bring it.
type need struct{ program, packages string }

var (
	diskNeeds   = []need{{"qemu-img", "qemu-utils"}, {"mke2fs", "e2fsprogs"}, {"genisoimage", "genisoimage"}}
	userNeeds   = []need{{"fakeroot", "fakeroot"}, {"newuidmap", "uidmap"}}
	daemonNeeds = []need{
		{"libvirtd", "libvirt-daemon libvirt-daemon-driver-qemu"}, {"qemu-system-x86_64", "qemu-system-x86"},
		{"unshare", "util-linux"}, {"ip", "iproute2"}, {"iptables", "iptables"}, {"dnsmasq", "dnsmasq-base"},
	}
)

// Check says what this host lacks for VMs, and how to get it. It starts no daemon and builds nothing.
func (p *Provider) Check(ctx context.Context) error {
	_, err := check(ctx)
	return err
}

// check returns the URI of the daemon to use.
func check(ctx context.Context) (string, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return "", errors.New("VM labs need Linux on x86-64")
	}
	this, needs := host.This(), diskNeeds
	if !this.Root {
		needs = slices.Concat(needs, userNeeds)
	}
	uri, err := chooseDaemon(ctx)
	if err := errors.Join(err, installed(this, needs)); err != nil {
		return "", err
	}
	// A file of images holds no kernels or disks.
	if _, err := disk.Find("mmdebstrap"); err != nil {
		return "", errors.New("VM labs need mmdebstrap, which Debian and Ubuntu have: sudo apt-get install mmdebstrap")
	}
	if !gobuild.Have() {
		return "", errors.New("VM labs need Go: " + this.InstallGo(gobuild.Version))
	}
	return uri, nil
}

// checkPrivate says why a private daemon cannot run, if so.
func checkPrivate(ctx context.Context) error {
	if err := errors.Join(installed(host.This(), daemonNeeds), checkDrivers(host.This())); err != nil {
		return err
	}
	return daemon.Check(ctx)
}

func installed(on host.Host, needs []need) error {
	var programs, packages []string
	for _, n := range needs {
		if _, err := disk.Find(n.program); err != nil {
			programs, packages = append(programs, n.program), append(packages, strings.Fields(n.packages)...)
		}
	}
	if len(programs) == 0 {
		return nil
	}
	return fmt.Errorf("VM labs need %s: %s", strings.Join(programs, ", "), on.Install(packages...))
}

// checkDrivers looks for the drivers that Debian 13 and Fedora package apart from the daemon.
func checkDrivers(on host.Host) error {
	debian, _ := fs.Glob(on.Files, "usr/lib/*/libvirt/connection-driver")
	fedora, _ := fs.Glob(on.Files, "usr/lib64/libvirt/connection-driver")
	for _, dir := range append(debian, fedora...) {
		for _, driver := range []string{"qemu", "network"} {
			if _, err := fs.Stat(on.Files, dir+"/libvirt_driver_"+driver+".so"); err != nil {
				return fmt.Errorf("VM labs need libvirt's %s driver: %s", driver, on.Install("libvirt-daemon-driver-"+driver))
			}
		}
	}
	return nil
}

// Caveat says what may break VM labs that can start.
func Caveat(ctx context.Context) error {
	if uri, err := chooseDaemon(ctx); err == nil {
		return bridgeFilter(host.This(), uri)
	}
	return nil
}

// bridgeFilter warns of br_netfilter, which sends a bridge's frames through the host's FORWARD chain. Docker's policy
// drops them there, and what libvirt accepts in a table of its own does not outweigh that.
func bridgeFilter(on host.Host, uri string) error {
	if uri == privateURI || on.Read("/proc/sys/net/bridge/bridge-nf-call-iptables") != "1" {
		return nil
	}
	return errors.New("the host's firewall sees the bridges of the system's libvirt. If VMs cannot reach each other, run " +
		"`sudo iptables -I FORWARD -i virbr+ -m physdev --physdev-is-bridged -j ACCEPT`, and the same with ip6tables")
}
