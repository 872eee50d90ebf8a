// Package gateway builds and stocks the machine that plays a lab's outside world.
package gateway

import (
	"context"
	"embed"
	"io/fs"

	"github.com/unkind-lab/unkind/images"
)

//go:embed server/main.go server/dns.go server/web.go server/proxy.go server/authority.go server/mirror.go server/control.go
var server embed.FS

// requires are the server's modules, at the versions in go.mod.
var requires = []string{"github.com/miekg/dns@v1.1.73", "github.com/google/go-containerregistry@v0.22.1"}

// RootFS returns the gateway's root file system, building it if the cache lacks it.
func RootFS(ctx context.Context, cache *images.Cache) (images.RootFS, error) {
	source, err := fs.Sub(server, "server")
	if err != nil {
		return images.RootFS{}, err
	}
	return cache.Gateway(ctx, images.Program{Name: "gateway", Source: source, Requires: requires})
}
