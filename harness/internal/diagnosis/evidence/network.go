package evidence

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Probe is one attempt to reach something. Detail is the port, or the packet's size for "mtu" and "ping".
type Probe struct {
	// Kind is tcp, dns, mtu, ping, tunnel, or copy for a resolver that From (coredns or kubelet) has in its resolv.conf.
	Kind string
	// From is "node", or the addresses of a pod with commas between.
	From, To string
	Detail   int
	// Result is open, rcodeN, timeout, refused, unreachable or unknown.
	Result string
	Line   Line
}

// Failed reports whether the probe ran and got no answer.
func (p Probe) Failed() bool {
	return p.Result == "timeout" || p.Result == "refused" || p.Result == "unreachable"
}

// FromPod reports whether the probe ran in a pod's network namespace.
func (p Probe) FromPod() bool { return p.From != "node" }

func readProbes(lines Lines) []Probe {
	var probes []Probe
	for _, l := range lines {
		if f := strings.Fields(l.Text); len(f) == 5 {
			if detail, err := strconv.Atoi(f[3]); err == nil {
				probes = append(probes, Probe{f[0], f[1], f[2], detail, f[4], l})
			}
		}
	}
	// They ran side by side, so their order is chance.
	slices.SortFunc(probes, func(a, b Probe) int { return strings.Compare(a.Line.Text, b.Line.Text) })
	return probes
}

// Probes returns the host's probes of one kind.
func (h *Host) Probes(kind string) []Probe {
	return slices.DeleteFunc(readProbes(h.Out("probes")), func(p Probe) bool { return p.Kind != kind })
}

// Address is an address on an interface.
type Address struct {
	Device string
	Prefix netip.Prefix
	Line   Line
}

// Addresses returns the host's addresses, but for loopback and link-local ones.
func (h *Host) Addresses() []Address {
	var addresses []Address
	for _, l := range h.Out("addresses") {
		if f := strings.Fields(l.Text); len(f) > 3 {
			if prefix, err := netip.ParsePrefix(f[3]); err == nil && prefix.Addr().IsGlobalUnicast() {
				addresses = append(addresses, Address{f[1], prefix, l})
			}
		}
	}
	return addresses
}

// Owns reports whether the address is one of the host's.
func (h *Host) Owns(address string) bool {
	return slices.ContainsFunc(h.Addresses(), func(a Address) bool { return a.Prefix.Addr().String() == address })
}

// DeviceTo returns the interface whose subnet holds the address, or else that of the default route.
func (h *Host) DeviceTo(address string) string {
	to, _ := netip.ParseAddr(address)
	for _, a := range h.Addresses() {
		if a.Prefix.Contains(to) {
			return a.Device
		}
	}
	return defaultDevice.Last(h.Out("routes"))
}

var (
	defaultDevice = Lazy(`^default .*\bdev (\S+)`)
	linkMTU       = Lazy(`^\d+: ([^:@]+)[:@].* mtu (\d+)`)
	listener      = Lazy(`^(?:LISTEN|tcp6?)\s+\d+\s+\d+\s+(\S*):(\d+)\s`)
	listenerOwner = Lazy(`\(\("([^"]+)",(?:pid=)?(\d+)|LISTEN\s+(\d+)/(\S+)`)
	serviceUnit   = Lazy(`/([^/\s]+\.service)\b`)
)

// MTU returns an interface's MTU, or 0.
func (h *Host) MTU(device string) int {
	for _, l := range h.Out("links") {
		if m := linkMTU().FindStringSubmatch(l.Text); m != nil && m[1] == device {
			mtu, _ := strconv.Atoi(m[2])
			return mtu
		}
	}
	return 0
}

// Listener is a listening TCP socket. Unit is the systemd service of its process, and Pod says that it is in a pod.
type Listener struct {
	Address            string
	Port               int
	Program, PID, Unit string
	Pod                bool
	Line               Line
}

// Listeners returns the host's listening TCP sockets.
func (h *Host) Listeners() []Listener {
	var listeners []Listener
	for _, l := range h.Out("listeners") {
		m := listener().FindStringSubmatch(l.Text)
		if m == nil {
			continue
		}
		found := Listener{Address: strings.Trim(m[1], "[]"), Line: l}
		found.Port, _ = strconv.Atoi(m[2])
		if owner := listenerOwner().FindStringSubmatch(l.Text); owner != nil {
			found.Program, found.PID = owner[1]+owner[4], owner[2]+owner[3]
		}
		for _, owner := range h.Out("owners") {
			if strings.HasPrefix(owner.Text, found.PID+" ") {
				found.Pod = owner.Has("kubepods")
				if units := serviceUnit.All(owner.Text); len(units) > 0 {
					found.Unit = units[len(units)-1][1]
				}
			}
		}
		listeners = append(listeners, found)
	}
	return listeners
}

// Serves reports whether something listens on the port, other than on loopback alone.
func (h *Host) Serves(port int) bool {
	return slices.ContainsFunc(h.Listeners(), func(l Listener) bool {
		address, _ := netip.ParseAddr(l.Address)
		return l.Port == port && !address.IsLoopback()
	})
}

// Nameservers returns the resolvers that a resolv.conf lists.
func (h *Host) Nameservers(path string) []string {
	var servers []string
	for _, l := range h.FileLines(path) {
		if f := strings.Fields(l.Text); len(f) > 1 && f[0] == "nameserver" {
			servers = append(servers, f[1])
		}
	}
	return servers
}

// HostsEntry is a line of a hosts file.
type HostsEntry struct {
	Address netip.Addr
	Names   []string
	Line    Line
}

// HostsEntries picks out the lines that have the form of a hosts file's.
func HostsEntries(lines Lines) []HostsEntry {
	var entries []HostsEntry
	for _, l := range lines {
		text, _, _ := strings.Cut(l.lower, "#")
		if f := strings.Fields(text); len(f) > 1 {
			if address, err := netip.ParseAddr(f[0]); err == nil {
				entries = append(entries, HostsEntry{address, f[1:], l})
			}
		}
	}
	return entries
}
