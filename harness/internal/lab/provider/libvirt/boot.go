package libvirt

import (
	"context"
	"errors"
	"fmt"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/libvirt/disk"
	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/wait"
	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/internal/progress"
)

// bootedScript ends once systemd has started everything. CentOS 7's has no --wait.
const bootedScript = `until case $(systemctl is-system-running --wait 2>/dev/null || systemctl is-system-running) in
	running* | degraded*) ;; *) false ;; esac
do sleep 1; done`

// fresh is the origin of a lab that boots.
type fresh struct {
	cache *images.Cache
}

func (f fresh) prepare(ctx context.Context, v plan) error {
	return disk.Prepare(ctx, f.cache, v.Guest, v.dir)
}

func (f fresh) start(ctx context.Context, conn *connection, v *vm) error {
	if err := v.boot(ctx, conn); err != nil {
		return err
	}
	// A cloud image's boot loader can be changed only from inside.
	args := disk.KernelArgs(v.plan.Machine)
	if v.plan.CloudImage == "" || v.plan.Kernel == "" && len(args) == 0 {
		return nil
	}
	if err := NextBoot(ctx, v, v.plan.Kernel, args); err != nil {
		return err
	}
	return v.Reboot(ctx)
}

// launch makes the VM's domain, and leaves it paused.
func (v *vm) launch(ctx context.Context, conn *connection, on offer) error {
	root, err := disk.Inspect(ctx, v.plan.root())
	if err == nil {
		err = conn.createDomain(v.provider.domain(v.lab.Lab, v.plan, on, root))
	}
	if err != nil {
		return fmt.Errorf("starting %s: %w", v.Name(), err)
	}
	return nil
}

// boot lets a launched VM run, and waits until it has started up. One that the emulator froze gets two more starts.
func (v *vm) boot(ctx context.Context, conn *connection) error {
	for starts := 1; ; starts++ {
		if err := v.bootOnce(ctx, conn); !errors.Is(err, errFroze) || starts == 3 {
			return err
		}
		progress.Step(ctx, "starting %s again, as the emulator froze", v.Name())
		on, err := probeHost(conn, v.lab.URI)
		if err == nil {
			err = conn.destroyDomain(v.plan.domain)
		}
		if err == nil {
			err = v.launch(ctx, conn, on)
		}
		if err != nil {
			return err
		}
	}
}

func (v *vm) bootOnce(ctx context.Context, conn *connection) error {
	earlier, err := v.Console(ctx)
	if err == nil {
		err = conn.resume(v.plan.domain)
	}
	if err != nil {
		return fmt.Errorf("starting %s: %w", v.Name(), err)
	}
	return v.watchBoot(ctx, len(earlier), func(ctx context.Context) error {
		for {
			// A guest may reboot by itself on the way, as after relabelling for SELinux.
			if _, err := node.Output(ctx, v, "sh", "-c", bootedScript); !errors.Is(err, agent.ErrLost) {
				return err
			}
		}
	})
}

// Reboot shuts the guest down in good order and starts it in a new QEMU. A reset works too, but the emulator then
// keeps its translations of the old memory, and checking each write against them can make the boot take minutes.
func (v *vm) Reboot(ctx context.Context) error {
	conn, err := v.provider.connect(ctx, v.lab.URI)
	if err != nil {
		return err
	}
	defer conn.close()
	on, err := probeHost(conn, v.lab.URI)
	if err != nil {
		return err
	}
	if err := v.shutDown(ctx, conn); err != nil {
		console, _ := v.Console(ctx)
		return fmt.Errorf("%s did not shut down: %w\nThe last lines of its console:\n%s", v.Name(), err, lastLines(console))
	}
	if err := v.launch(ctx, conn, on); err != nil {
		return err
	}
	return v.boot(ctx, conn)
}

func (v *vm) shutDown(ctx context.Context, conn *connection) error {
	// The answer may never come, and systemctl may be killed by the shutdown that it asked for.
	_, err := node.Output(ctx, v, "systemctl", "--no-block", "poweroff")
	if exit := (*node.ExitError)(nil); errors.As(err, &exit) && exit.Code < 128 {
		return err
	}
	return wait.Until(ctx, "the VM to stop", v.bootTimeout(), func(context.Context) error {
		exists, err := conn.domainExists(v.plan.domain)
		if exists {
			return errors.New("it still runs")
		}
		return err
	})
}
