package disk

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
)

const networkUnit = `[Unit]
Description=Static addresses of eth0
DefaultDependencies=no
Wants=network.target
After=systemd-sysctl.service network-pre.target
Before=network.target network-online.target basic.target

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=ip -force -batch /etc/network/eth0.batch

[Install]
WantedBy=multi-user.target
`

// idleUnits would wait for udev, or take emulated time that a lab gains nothing from.
var idleUnits = []string{
	"serial-getty@ttyS0.service", "getty.target", "systemd-logind.service", "systemd-pstore.service",
	"apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "e2scrub_all.timer", "e2scrub_reap.service",
	"fstrim.timer", "systemd-random-seed.service", "systemd-update-utmp.service", "systemd-update-utmp-runlevel.service",
	"systemd-sysusers.service", "systemd-firstboot.service", "systemd-repart.service", "systemd-binfmt.service",
	"modprobe@.service", "sys-kernel-config.mount", "sys-kernel-tracing.mount", "sys-fs-fuse-connections.mount",
}

// idleGenerators look for what the VM does not have, at every boot and every daemon-reload.
var idleGenerators = []string{
	"bless-boot", "cryptsetup", "getty", "gpt-auto", "hibernate-resume", "integritysetup", "run", "system-update", "veritysetup",
}

// systemFiles make one machine of the shared base disk. They are written once, so later edits last.
func systemFiles(guest Guest) files {
	const units = "etc/systemd/system/"
	machineID := make([]byte, 16)
	_, _ = rand.Read(machineID)
	seed := files{
		"etc/hostname":           {content: guest.Name + "\n"},
		"etc/hosts":              {content: guest.Hosts},
		"etc/resolv.conf":        {content: guest.ResolvConf},
		"etc/machine-id":         {content: fmt.Sprintf("%x\n", machineID), mode: 0o444},
		"etc/fstab":              {content: "/dev/vda / ext4 defaults 0 0\n"},
		"etc/network/eth0.batch": {content: networkBatch(guest)},
	}
	for name, unit := range map[string]string{agent.UnitName: agent.Unit, "eth0.service": networkUnit} {
		seed[units+name] = file{content: unit}
		seed[units+"multi-user.target.wants/"+name] = file{link: "/" + units + name}
	}
	for _, name := range idleUnits {
		seed[units+name] = file{link: "/dev/null"}
	}
	for _, name := range idleGenerators {
		seed["etc/systemd/system-generators/systemd-"+name+"-generator"] = file{link: "/dev/null"}
	}
	return seed
}

func networkBatch(guest Guest) string {
	var batch strings.Builder
	batch.WriteString("link set eth0 up\n")
	for _, address := range guest.Addresses {
		// An address is of no use until duplicate detection ends, and the lab has no duplicates.
		flags := ""
		if address.Addr().Is6() {
			flags = " nodad"
		}
		fmt.Fprintf(&batch, "address replace %s dev eth0%s\n", address, flags)
	}
	for _, router := range guest.Routers {
		fmt.Fprintf(&batch, "route replace default via %s dev eth0\n", router.Addr())
	}
	return batch.String()
}
