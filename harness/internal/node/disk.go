package node

import (
	"context"
	"io"
)

// Disk is a node whose disk can be written from outside, with far less copying than through a command.
type Disk interface {
	// Unpack extracts a tar archive at the root, with its owners and attributes. It cannot write to a tmpfs,
	// nor to /etc/hosts, /etc/hostname and /etc/resolv.conf.
	Unpack(ctx context.Context, archive io.Reader) error
}

// UploadToDisk is Upload for a path that Disk can write to.
func UploadToDisk(ctx context.Context, n Node, local, remote string) error {
	disk, direct := n.(Disk)
	if !direct {
		return Upload(ctx, n, local, remote, 0)
	}
	return send(n, local, remote[1:], 0, func(archive io.Reader) error { return disk.Unpack(ctx, archive) })
}
