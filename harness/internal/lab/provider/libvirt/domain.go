package libvirt

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	virt "libvirt.org/go/libvirtxml"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent/wire"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/libvirt/disk"
)

// network is a bridge and nothing else: with no address of the host's on it, libvirt starts no DHCP or DNS server.
func (p *Provider) network(lab string) *virt.Network {
	return &virt.Network{
		Name:     p.networkName(lab),
		Metadata: &virt.NetworkMetadata{XML: p.metadata(lab)},
		IPv6:     "yes",
		Bridge:   &virt.NetworkBridge{STP: "off", Delay: "0"},
	}
}

func (p *Provider) domain(lab string, v plan, on offer, root disk.Image) *virt.Domain {
	domain := &virt.Domain{
		Type:     on.domainType,
		Name:     v.domain,
		UUID:     v.uuid(),
		Metadata: &virt.DomainMetadata{XML: p.metadata(lab)},
		Memory:   &virt.DomainMemory{Value: uint(v.MemoryMiB), Unit: "MiB"},
		VCPU:     &virt.DomainVCPU{Value: uint(v.CPUs)},
		CPU:      cpu(on.domainType),
		OS:       &virt.DomainOS{Type: &virt.DomainOSType{Type: "hvm", Arch: "x86_64", Machine: "pc"}},
		Features: &virt.DomainFeatureList{ACPI: &virt.DomainFeature{}, APIC: &virt.DomainFeatureAPIC{}},
		Devices: &virt.DomainDeviceList{
			Disks:       disks(v.dir, root),
			Controllers: []virt.DomainController{{Type: "usb", Model: "none"}},
			Interfaces: []virt.DomainInterface{{
				MAC:    &virt.DomainInterfaceMAC{Address: v.MAC},
				Source: &virt.DomainInterfaceSource{Network: &virt.DomainInterfaceSourceNetwork{Network: p.networkName(lab)}},
				Model:  &virt.DomainInterfaceModel{Type: "virtio"},
				ROM:    &virt.DomainROM{Enabled: "no"},
			}},
			Serials: []virt.DomainSerial{{
				Source: &virt.DomainChardevSource{File: &virt.DomainChardevSourceFile{Path: v.console(), Append: "on"}},
			}},
			Channels:   channels(v.sockets),
			RNGs:       []virt.DomainRNG{{Model: "virtio", Backend: &virt.DomainRNGBackend{Random: &virt.DomainRNGBackendRandom{Device: "/dev/urandom"}}}},
			MemBalloon: &virt.DomainMemBalloon{Model: "none"},
		},
	}
	if v.CloudImage == "" {
		domain.OS.Kernel = filepath.Join(v.dir, disk.Loader)
	} else {
		// The firmware's complaints belong on the console, and some images' boot loaders insist on a display.
		domain.OS.BIOS = &virt.DomainBIOS{UseSerial: "yes"}
		domain.Devices.Videos = []virt.DomainVideo{{Model: virt.DomainVideoModel{Type: "vga"}}}
	}
	if on.runAsUser {
		domain.SecLabel = []virt.DomainSecLabel{{Type: "static", Model: "dac", Relabel: "yes", Label: fmt.Sprintf("+%d:+%d", os.Getuid(), os.Getgid())}}
	}
	return domain
}

// cpu under emulation is the oldest model that meets x86-64-v2. Programs take the wide vector
// instructions of newer ones for a fast path, and those are the slowest to emulate.
func cpu(domainType string) *virt.DomainCPU {
	if domainType == kvm {
		return &virt.DomainCPU{Mode: "host-passthrough"}
	}
	return &virt.DomainCPU{Mode: "custom", Check: "none", Model: &virt.DomainCPUModel{Value: "Nehalem"}}
}

// disks are thrown away with the lab, so they never wait for the host's disk.
func disks(dir string, root disk.Image) []virt.DomainDisk {
	file := func(path string) *virt.DomainDiskSource {
		return &virt.DomainDiskSource{File: &virt.DomainDiskSourceFile{File: path}}
	}
	return []virt.DomainDisk{{
		Device: "disk",
		Driver: &virt.DomainDiskDriver{Name: "qemu", Type: "qcow2", Cache: "unsafe"},
		Source: file(filepath.Join(dir, disk.Root)),
		// AppArmor's helper cannot read the user's folders to find this out.
		BackingStore: &virt.DomainDiskBackingStore{
			Format: &virt.DomainDiskFormat{Type: root.BackingFormat}, Source: file(root.Backing), BackingStore: &virt.DomainDiskBackingStore{},
		},
		Target: &virt.DomainDiskTarget{Dev: "vda", Bus: "virtio"},
		Boot:   &virt.DomainDeviceBoot{Order: 1},
	}, {
		Device:   "disk",
		Driver:   &virt.DomainDiskDriver{Name: "qemu", Type: "raw"},
		Source:   file(filepath.Join(dir, disk.Seed)),
		Target:   &virt.DomainDiskTarget{Dev: "vdb", Bus: "virtio"},
		ReadOnly: &virt.DomainDiskReadOnly{},
		// The firmware shows GRUB only the disks that it may boot from.
		Boot: &virt.DomainDeviceBoot{Order: 2},
	}}
}

func channels(sockets string) []virt.DomainChannel {
	channels := make([]virt.DomainChannel, wire.Ports)
	for port := range channels {
		channels[port] = virt.DomainChannel{
			Source: &virt.DomainChardevSource{UNIX: &virt.DomainChardevSourceUNIX{Mode: "bind", Path: agent.Socket(sockets, port)}},
			Target: &virt.DomainChannelTarget{VirtIO: &virt.DomainChannelTargetVirtIO{Name: wire.PortPrefix + strconv.Itoa(port)}},
		}
	}
	return channels
}
