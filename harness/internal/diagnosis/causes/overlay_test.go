package causes

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

// tunnelled is a site with VXLAN between its nodes, and the results of the pings through it.
func tunnelled(fromCP, fromWorker string) *site {
	s := healthySite()
	s.cp["addresses"] += "4: flannel.1    inet 10.244.1.0/32 scope global flannel.1\n"
	s.w["addresses"] += "4: flannel.1    inet 10.244.2.0/32 scope global flannel.1\n"
	s.cp["probes"] += "mtu node 192.0.2.2 1500 open\ntunnel node 10.244.2.0 4789 " + fromCP + "\n"
	s.w["probes"] += "tunnel node 10.244.1.0 4789 " + fromWorker + "\n"
	return s
}

func TestABlockedOverlay(t *testing.T) {
	const lost, rule = "timeout", "-A %s -p udp -m udp --dport 4789 -j DROP\n"
	for name, c := range map[string]struct {
		site       *site
		change     func(*site)
		confidence reports.Confidence
		remedy     string
	}{
		"healthy": {site: tunnelled("open", "open")},
		"a rule on the way in": {tunnelled(lost, lost), func(s *site) { s.w["iptables-nft"] += fmt.Sprintf(rule, "INPUT") },
			reports.Confirmed, "-I INPUT -s 192.0.2.1/32 -p udp --dport 4789"},
		"a rule on the way out": {tunnelled(lost, lost), func(s *site) {
			s.cp["iptables-nft"] += ":OUTPUT ACCEPT [0:0]\n" + fmt.Sprintf(rule, "OUTPUT")
		}, reports.Confirmed, "-I OUTPUT -d 192.0.2.2/32 -p udp --dport 4789"},
		"a security group": {site: tunnelled(lost, lost), confidence: reports.Likely},
		"one side only":    {site: tunnelled(lost, "open"), confidence: reports.Possible},
		"nodes that ignore pings": {site: tunnelled(lost, lost), change: func(s *site) {
			s.cp.swap("probes", "mtu node 192.0.2.2 1500 open", "ping node 192.0.2.2 100 timeout")
			s.w.swap("probes", "mtu node 192.0.2.1 1500 open", "ping node 192.0.2.1 100 timeout")
		}},
		"pods get through": {site: tunnelled(lost, "open"), change: func(s *site) { s.cp["probes"] += "mtu 10.244.1.2 10.244.2.2 1450 open\n" }},
	} {
		t.Run(name, func(t *testing.T) {
			if c.change != nil {
				c.change(c.site)
			}
			g, findings := NewWithT(t), Diagnose(c.site.evidence()).Findings
			if c.confidence == "" {
				g.Expect(findings).To(BeEmpty())
				return
			}
			g.Expect(findings).To(HaveExactElements(And(HaveField("ID", "overlay-port-blocked"), HaveField("Confidence", c.confidence))))
			g.Expect(fmt.Sprint(findings[0].Remedies)).To(ContainSubstring(c.remedy))
		})
	}
}
