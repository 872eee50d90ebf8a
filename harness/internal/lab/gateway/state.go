package gateway

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/unkind-lab/unkind/harness/internal/node"
)

const (
	authorityPath = "/var/lib/gateway/ca.pem"
	blobsPath     = "/var/lib/gateway/blobs"
)

func authorityFile(dir string) string { return filepath.Join(dir, "gateway-ca.pem") }

func blobsFile(dir string) string { return filepath.Join(dir, "gateway-blobs") }

func listBlobs(ctx context.Context, gateway node.Node) (string, error) {
	return node.Script(ctx, gateway, `find "$1" -type f | sort`, blobsPath)
}

// Save keeps in dir what saved nodes rely on: the CA that they trust, and which images the registry had.
func Save(ctx context.Context, gateway node.Node, dir string) error {
	authority, err := node.ReadFile(ctx, gateway, authorityPath)
	if err != nil {
		return err
	}
	blobs, err := listBlobs(ctx, gateway)
	return errors.Join(err, os.WriteFile(authorityFile(dir), authority, 0o600), os.WriteFile(blobsFile(dir), []byte(blobs), 0o600))
}

// RestoreAuthority gives a new gateway the saved CA. It comes before Serve, as a restart empties the registry.
func RestoreAuthority(ctx context.Context, gateway node.Node, dir string) error {
	authority, err := os.Open(authorityFile(dir))
	if err != nil {
		return err
	}
	defer authority.Close()
	const script = `systemctl is-system-running --wait >/dev/null; systemctl stop gateway
		install -D -m 600 /dev/stdin "$1" && systemctl start gateway`
	_, err = node.Pipe(ctx, gateway, authority, "sh", "-c", script, "sh", authorityPath)
	return err
}

// CheckImages fails if the registry is not as it was saved, as when an installer pushed to it.
func CheckImages(ctx context.Context, gateway node.Node, dir string) error {
	then, err := os.ReadFile(blobsFile(dir))
	if err != nil {
		return err
	}
	now, err := listBlobs(ctx, gateway)
	if err == nil && now != string(then) {
		return errors.New("the install changed the gateway's registry, which a checkpoint does not hold")
	}
	return err
}
