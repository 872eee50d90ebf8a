// Command server plays a lab's outside world: DNS, files, a registry, a mirror and a proxy.
// It is built into the gateway's image, apart from the rest of unkind.
package main

import (
	"errors"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"github.com/miekg/dns"
)

const (
	// zone is the outside world's domain.
	zone = "outside.test."
	// settings holds "names" and "mirrored", further names to answer for, and "upstream", a resolver for all others.
	settings = "/etc/gateway"
	files    = "/srv/gateway"
	state    = "/var/lib/gateway"
)

func main() {
	authority, err := loadAuthority(state)
	if err != nil {
		log.Fatal(err)
	}
	for _, folder := range []string{"blobs", "mirror"} {
		if err := os.MkdirAll(filepath.Join(state, folder), 0o700); err != nil {
			log.Fatal(err)
		}
	}
	names := resolver{settings: settings, addresses: webAddresses}
	web := newMirror(filepath.Join(state, "mirror"), names.mirrors, newWeb(files, state, authority))
	names.unknown = func(host string) { web.note(host, errors.New("it is not among gateway.hosts")) }
	secure := &http.Server{Addr: ":443", Handler: web, TLSConfig: authority.serverConfig()}

	failed := make(chan error)
	for _, serve := range []func() error{
		func() error { return dns.ListenAndServe(":53", "udp", names) },
		func() error { return dns.ListenAndServe(":53", "tcp", names) },
		func() error { return http.ListenAndServe(":80", web) },
		func() error { return http.ListenAndServe(":5000", web) },
		// The proxy reaches localhost for the nodes, and not this address.
		func() error { return http.ListenAndServe("127.0.0.2:5001", web.control()) },
		func() error { return secure.ListenAndServeTLS("", "") },
		func() error { return http.ListenAndServe(":3128", proxy{serves: names.serves, local: "localhost"}) },
	} {
		go func() { failed <- serve() }()
	}
	log.Fatal(<-failed)
}
