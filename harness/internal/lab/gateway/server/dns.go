package main

import (
	"log"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/miekg/dns"
)

// resolver reads its settings at each query, so that a lab can change them without a restart.
type resolver struct {
	settings  string
	addresses func() []net.IP
	// unknown hears of each host that a lab with a mirror looks for in vain.
	unknown func(host string)
}

func (r resolver) ServeDNS(w dns.ResponseWriter, query *dns.Msg) {
	if err := w.WriteMsg(r.answer(query)); err != nil {
		log.Print(err)
	}
}

func (r resolver) answer(query *dns.Msg) *dns.Msg {
	reply := new(dns.Msg).SetReply(query)
	reply.RecursionAvailable = true
	question := query.Question[0]
	if !r.serves(question.Name) {
		return r.forward(query, reply)
	}
	header := dns.RR_Header{Name: question.Name, Rrtype: question.Qtype, Class: dns.ClassINET, Ttl: 1}
	for _, address := range r.addresses() {
		switch is4 := address.To4() != nil; {
		case is4 && question.Qtype == dns.TypeA:
			reply.Answer = append(reply.Answer, &dns.A{Hdr: header, A: address})
		case !is4 && question.Qtype == dns.TypeAAAA:
			reply.Answer = append(reply.Answer, &dns.AAAA{Hdr: header, AAAA: address})
		}
	}
	return reply
}

func (r resolver) forward(query, reply *dns.Msg) *dns.Msg {
	upstream := r.setting("upstream")
	if len(upstream) == 0 {
		// Health checks ask for the root, which exists.
		question := query.Question[0]
		if question.Name != "." {
			reply.Rcode = dns.RcodeNameError
		}
		isHost := dns.CountLabel(question.Name) > 1 && (question.Qtype == dns.TypeA || question.Qtype == dns.TypeAAAA)
		if isHost && len(r.setting("mirrored")) > 0 {
			r.unknown(strings.TrimSuffix(dns.CanonicalName(question.Name), "."))
		}
		return reply
	}
	forwarded, err := dns.Exchange(query, net.JoinHostPort(upstream[0], "53"))
	if err != nil {
		reply.Rcode = dns.RcodeServerFailure
		return reply
	}
	return forwarded
}

func (r resolver) serves(name string) bool {
	return dns.IsSubDomain(zone, dns.CanonicalName(name)) || r.lists("names", name) || r.mirrors(name)
}

func (r resolver) mirrors(name string) bool { return r.lists("mirrored", name) }

func (r resolver) lists(setting, name string) bool {
	name = strings.TrimSuffix(dns.CanonicalName(name), ".")
	return slices.ContainsFunc(r.setting(setting), func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // the patterns are host names, perhaps with a star
		return matches
	})
}

func (r resolver) setting(name string) []string {
	content, _ := os.ReadFile(filepath.Join(r.settings, name))
	return strings.Fields(string(content))
}

// webAddresses are those of the outside world's addresses that this lab's IP family has.
func webAddresses() []net.IP {
	held, err := net.InterfaceAddrs()
	if err != nil {
		log.Print(err)
	}
	var addresses []net.IP
	for _, address := range held {
		if text := address.String(); text == "198.51.100.80/32" || text == "2001:db8:ffff::80/128" {
			addresses = append(addresses, address.(*net.IPNet).IP)
		}
	}
	return addresses
}
