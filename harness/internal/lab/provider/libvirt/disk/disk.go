package disk

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"os"
	"path/filepath"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/images"
)

const defaultSizeMiB = 20 << 10

// The files that Prepare puts in a machine's folder.
const (
	Root = "root.qcow2"
	Seed = "seed.img"
	// Loader is missing where the disk has its own.
	Loader = "grub.img"
)

// Guest is a machine and its place in the lab.
type Guest struct {
	provider.Machine
	MAC       string
	Addresses []netip.Prefix
	// Routers are the default routes.
	Routers    []netip.Prefix
	Hosts      string
	ResolvConf string
}

// Prepare writes the guest's disks into dir, building what the cache lacks.
func Prepare(ctx context.Context, cache *images.Cache, guest Guest, dir string) error {
	agentFile, err := agent.Build(ctx, cache)
	if err != nil {
		return err
	}
	if guest.CloudImage != "" {
		return prepareCloudImage(ctx, guest, agentFile, dir)
	}
	t, err := getTools(ctx, cache)
	if err != nil {
		return fmt.Errorf("preparing GRUB: %w", err)
	}
	kernels, err := getKernels(ctx, cache, t, guest.Machine)
	if err != nil {
		return err
	}
	base, err := getBase(ctx, cache, t, kernels, agentFile, guest.RootFS, cmp.Or(guest.DiskMiB, defaultSizeMiB))
	if err != nil {
		return err
	}
	seed := systemFiles(guest)
	maps.Copy(seed, grubFiles(kernels, KernelArgs(guest.Machine)))
	if err := seed.writeTar(filepath.Join(dir, Seed)); err != nil {
		return err
	}
	// libvirt may change the owner of a kernel, so it gets a copy.
	if err := Copy(t.path("core.img"), filepath.Join(dir, Loader)); err != nil {
		return err
	}
	_, err = output(ctx, dir, "qemu-img", "create", "-q", "-f", "qcow2", "-F", "qcow2", "-b", base, Root)
	return err
}

// KernelArgs are the machine's own, after those that choose its cgroup version.
func KernelArgs(machine provider.Machine) []string {
	cgroup := map[string][]string{
		"v1": {"systemd.unified_cgroup_hierarchy=0", "systemd.legacy_systemd_cgroup_controller=1"},
		"v2": {"systemd.unified_cgroup_hierarchy=1"},
	}
	return append(cgroup[machine.Cgroup], machine.KernelArgs...)
}

// Copy makes a private copy of a file. The kernel shares the blocks where the file system can.
func Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err := io.Copy(target, source); err != nil {
		target.Close()
		return err
	}
	return target.Close()
}
