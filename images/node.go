package images

import (
	"context"
	"io/fs"
	"slices"

	"github.com/unkind-lab/unkind/images/internal/parts"
	"github.com/unkind-lab/unkind/images/internal/pins"
	"github.com/unkind-lab/unkind/images/internal/store"
)

// NodeSpec says what a node holds.
type NodeSpec struct {
	// Kubernetes is a version, or empty for a bare node with no runtime.
	Kubernetes string
	// Runtime is containerd, with a version such as containerd@2 or without. The default follows Kubernetes.
	Runtime string
	// PodNetwork is flannel, with a version such as flannel@v0.28.11 or without, for a node that holds its image and plugin.
	PodNetwork string `json:",omitempty"`
	// Packages are further Debian packages.
	Packages []string
	// Releases are further Kubernetes versions. Their programs are put in /opt/kubernetes/VERSION, where VERSION
	// starts with "v", and their images in the runtime.
	Releases []string
}

// Program is a Go main package.
type Program struct {
	Name   string
	Source fs.FS
	// Requires lists its dependencies as "module@version".
	Requires []string
}

// Versions returns the pinned Kubernetes releases, oldest first, each with its "v".
func Versions() []string { return slices.Clone(pins.Get().Kubernetes) }

// Node returns the root file system of a node. Neither containerd nor kubelet is enabled in it.
func (c *Cache) Node(ctx context.Context, spec NodeSpec) (RootFS, error) {
	return asRootFS(c.recipes().Node(ctx, spec.Kubernetes, spec.Runtime, spec.PodNetwork, spec.Packages, spec.Releases))
}

// Gateway returns a bare node that runs the program, as /usr/local/bin/NAME, under an enabled NAME.service.
//
// Deprecated: this is the harness's own plumbing, and gains no features. Start labs with package harness.
func (c *Cache) Gateway(ctx context.Context, program Program) (RootFS, error) {
	return asRootFS(c.recipes().Service(ctx, program.Name, program.Source, program.Requires))
}

// Engine returns a folder, to be put first on the PATH, with dockerd, the docker command, containerd and runc.
//
// Deprecated: this is the harness's own plumbing, and gains no features. Start labs with package harness.
func (c *Cache) Engine(ctx context.Context) (binDir string, err error) {
	return c.recipes().Engine(ctx)
}

func (c *Cache) recipes() parts.Builder {
	return parts.Builder{Store: c.entries(), AllowDownloads: c.AllowDownloads}
}

func asRootFS(s parts.System, err error) (RootFS, error) {
	if err != nil {
		return RootFS{}, err
	}
	root := RootFS{Parts: s.Parts}
	var sums []string
	for _, layer := range s.Layers {
		root.Layers = append(root.Layers, Layer(layer))
		sums = append(sums, layer.SHA256)
	}
	root.Key = store.Hash(sums...)
	return root, nil
}
