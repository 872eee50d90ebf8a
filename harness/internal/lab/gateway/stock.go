package gateway

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/wait"
)

// Where nodes find what the gateway serves. The registry speaks TLS on 443, and plain HTTP on 5000.
const (
	Domain   = "outside.test"
	FilesURL = "http://" + Domain
	Registry = "registry." + Domain
	// AptPath is the place of the apt repository under FilesURL.
	AptPath = "apt"
)

// Stock is what a gateway serves.
type Stock struct {
	// Files maps a path under FilesURL to a local file or folder.
	Files map[string]string
	// Images maps a reference to an image archive. The registry ignores the reference's host.
	Images map[string]string
	// Names are registries, such as registry.k8s.io, that the gateway stands in for.
	Names []string
	// Mirrored are the real hosts that it answers for from Answers alone.
	Mirrored []string `json:",omitempty"`
	Answers  []Answer `json:",omitempty"`
}

// PathOf is where the gateway keeps a file that it serves.
func PathOf(served string) string { return path.Join("/srv/gateway", path.Clean("/"+served)) }

// Serve waits for the gateway's server, and fills it.
func Serve(ctx context.Context, gateway node.Node, stock Stock, patience time.Duration) error {
	err := wait.Until(ctx, "the gateway's server", patience, func(ctx context.Context) error {
		const script = `: </dev/tcp/127.0.0.1/53 </dev/tcp/127.0.0.2/5001; mkdir -p /etc/gateway /srv/gateway
			echo "$1" >/etc/gateway/names; echo "$2" >/etc/gateway/mirrored`
		_, err := node.Script(ctx, gateway, script, strings.Join(stock.Names, " "), strings.Join(stock.Mirrored, " "))
		return err
	})
	if err != nil {
		return err
	}
	for served, local := range stock.Files {
		if err := node.UploadToDisk(ctx, gateway, local, PathOf(served)); err != nil {
			return err
		}
	}
	transport := transportTo(gateway)
	defer transport.CloseIdleConnections()
	for _, answer := range stock.Answers {
		if err := (Mirror{transport}).Put(ctx, answer); err != nil {
			return err
		}
	}
	for reference, archive := range stock.Images {
		if err := push(ctx, gateway, transport, reference, archive); err != nil {
			return fmt.Errorf("serving %s as %s: %w", archive, reference, err)
		}
	}
	return nil
}

// transportTo connects from the gateway itself.
func transportTo(gateway node.Node) *http.Transport {
	return &http.Transport{DialContext: func(_ context.Context, _, address string) (net.Conn, error) { return node.Dial(gateway, address) }}
}

// UseApt has a node's apt take packages from the gateway. Its other sources would only fail, unless they are mirrored.
func UseApt(ctx context.Context, n node.Node, keepOthers bool) error {
	_, err := node.Script(ctx, n, `[ -d /etc/apt/sources.list.d ] || exit 0
		$2 || { : >/etc/apt/sources.list; rm -f /etc/apt/sources.list.d/debian.sources; }
		echo "deb [trusted=yes] $1 ./" >/etc/apt/sources.list.d/outside-world.list`, FilesURL+"/"+AptPath, strconv.FormatBool(keepOthers))
	return err
}

// Trust makes a node trust the gateway's CA, as it would a public one.
func Trust(ctx context.Context, n node.Node) error {
	_, err := node.Script(ctx, n, `
		[ -d /etc/ssl/certs ] && [ -d /usr/local/share/ca-certificates ] && dir=/usr/local/share/ca-certificates || dir=/etc/pki/ca-trust/source/anchors
		curl -fsS "$1/ca.crt" -o $dir/outside-world.crt
		if command -v update-ca-trust; then update-ca-trust; else cat $dir/outside-world.crt >>/etc/ssl/certs/ca-certificates.crt; fi`, FilesURL)
	return err
}

func push(ctx context.Context, gateway node.Node, transport http.RoundTripper, reference, archive string) error {
	if host, rest, found := strings.Cut(reference, "/"); found && strings.ContainsAny(host, ".:") {
		reference = rest
	}
	tag, err := name.NewTag("127.0.0.1:5000/"+reference, name.Insecure)
	if err != nil {
		return err
	}
	image, err := tarball.ImageFromPath(archive, nil)
	if err != nil {
		return err
	}
	if image, err = uncompressed(image); err != nil {
		return err
	}
	if disk, direct := gateway.(node.Disk); direct {
		if err := placeLayers(ctx, disk, image); err != nil {
			return err
		}
	}
	return remote.Write(tag, image, remote.WithContext(ctx), remote.WithTransport(transport))
}
