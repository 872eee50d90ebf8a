package repair

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/unkind-lab/unkind/harness/internal/diagnosis/evidence"
	"github.com/unkind-lab/unkind/reports"
)

// OpenPort opens a port to one address, or with none to all. It goes through the program that manages the
// rules in the way, if there is one, because that would undo any other change.
func OpenPort(h *evidence.Host, blocks []evidence.Block, protocol string, port int, from netip.Addr) []reports.Step {
	rules := slices.Concat(h.Out("iptables-nft"), h.Out("iptables-legacy"))
	firewalld, ufw := h.Unit("firewalld").Running(), h.Tool("ufw") != "" && rules.Has("-j ufw-user-input")
	unmanaged := slices.DeleteFunc(slices.Clone(blocks), func(b evidence.Block) bool {
		if b.Tool == "nft" {
			return strings.HasSuffix(b.Table, " firewalld")
		}
		return ufw || firewalld && rules.Has("-j input_zones")
	})
	o := ToPort(protocol, port)
	if from.IsValid() {
		o = o.Only("s", netip.PrefixFrom(from, from.BitLen()))
	}
	steps := Allow(h, unmanaged, o)
	switch managed := len(unmanaged) < len(blocks) || len(blocks) == 0; {
	case managed && firewalld:
		steps = append(steps, openInFirewalld(h, protocol, port, from))
	case managed && ufw:
		rule := fmt.Sprintf("allow %d/%s", port, protocol)
		if from.IsValid() {
			rule = fmt.Sprintf("allow from %s to any port %d proto %s", from.WithZone(""), port, protocol)
		}
		steps = append(steps, Run(h, "have ufw "+rule, "ufw prepend "+rule, Shell("ufw show added | grep -xF %s", "ufw "+rule), "ufw delete "+rule))
	}
	if !from.IsValid() {
		return Weakening(fmt.Sprintf("port %d is opened to every address", port), steps...)
	}
	return steps
}

// openInFirewalld changes the zone in which the peer's packets arrive, now and in the permanent configuration.
func openInFirewalld(h *evidence.Host, protocol string, port int, from netip.Addr) reports.Step {
	kind, value := "port", fmt.Sprintf("%d/%s", port, protocol)
	if from.IsValid() {
		family := map[bool]string{true: "ipv6", false: "ipv4"}[from.Is6()]
		kind, value = "rich-rule", fmt.Sprintf(`rule priority="-1" family=%q source address=%q port port="%d" protocol=%q accept`,
			family, from, port, protocol)
	}
	zone := Shell("zone=$(firewall-cmd --get-zone-of-interface=%s 2>/dev/null) || zone=$(firewall-cmd --get-default-zone)\n", h.DeviceTo(from.String()))
	change := func(verb string) string {
		return zone + Shell(`firewall-cmd --zone="$zone" --%s-%s=%s`+"\n"+`firewall-cmd --permanent --zone="$zone" --%[1]s-%[2]s=%[3]s`, verb, kind, value)
	}
	return Run(h, "add to firewalld: "+value, change("add"), zone+Shell(`firewall-cmd --zone="$zone" --query-%s=%s`, kind, value), change("remove"))
}
