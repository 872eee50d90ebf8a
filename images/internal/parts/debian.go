package parts

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unkind-lab/unkind/images/internal/debian"
	"github.com/unkind-lab/unkind/images/internal/pins"
	"github.com/unkind-lab/unkind/images/internal/store"
	"github.com/unkind-lab/unkind/images/internal/tree"
	"github.com/unkind-lab/unkind/internal/progress"
	"github.com/unkind-lab/unkind/reports"
)

const cniDir = "usr/lib/cni"

// Base is the bare node, and the source of the libraries in pod images.
func (b Builder) Base(ctx context.Context) (Layer, error) {
	set := pins.Get().Base
	return b.layer(ctx, "the Debian "+set.Suite+" base", []string{fmt.Sprint(set), debian.Scrub}, func(scratch string) (tree.Tree, error) {
		return debian.Bootstrap(ctx, set, filepath.Join(scratch, "root.tar"))
	})
}

func basePart(base Layer) reports.Part {
	return reports.Part{Name: "debian", Version: pins.Get().Base.Suite, SHA256: base.SHA256, Origin: "Debian"}
}

// withPackages is what further packages add to the base. They are really installed, so dpkg knows them.
func (b Builder) withPackages(ctx context.Context, packages []string) (Layer, error) {
	base, err := b.Base(ctx)
	if err != nil {
		return Layer{}, err
	}
	label, set := "the packages "+strings.Join(packages, ", "), pins.Get().Base
	set.Packages = slices.Concat(set.Packages, packages)
	return b.layer(ctx, label, append([]string{base.SHA256}, packages...), func(scratch string) (tree.Tree, error) {
		full, err := debian.Bootstrap(ctx, set, filepath.Join(scratch, "root.tar"))
		if err != nil {
			return nil, err
		}
		bare, err := tree.Index(base.Path)
		if err != nil {
			return nil, err
		}
		return full.Without(bare)
	})
}

// extracted is a folder of unpacked packages, and its programs by name.
type extracted struct {
	dir      string
	programs map[string]Program
}

// debianProgram is a file of a package.
type debianProgram struct{ pkg, path string }

func (b Builder) extract(ctx context.Context, set pins.Debian, programs ...debianProgram) (extracted, error) {
	label := strings.Join(set.Packages, ", ") + " from " + set.Suite
	key := store.Key{Kind: "debian", Label: label, Inputs: []string{fmt.Sprint(set, programs)}}
	dir, found, err := store.Get(ctx, b.Store, key, func(dir string) (found []reports.Part, err error) {
		progress.Step(ctx, "fetching %s", label)
		versions, err := debian.Extract(ctx, set, dir)
		if err != nil {
			return nil, err
		}
		for _, p := range programs {
			sum, err := tree.Sum(filepath.Join(dir, p.path))
			if err != nil {
				return nil, err
			}
			found = append(found, reports.Part{Name: path.Base(p.path), Version: versions[p.pkg], SHA256: sum, Origin: "Debian " + set.Suite})
		}
		return found, nil
	})
	e := extracted{dir: dir, programs: map[string]Program{}}
	for i, part := range found {
		e.programs[part.Name] = Program{Path: filepath.Join(dir, programs[i].path), Part: part}
	}
	return e, err
}

func (b Builder) runtime(ctx context.Context) (extracted, error) {
	return b.extract(ctx, pins.Get().Runtime,
		debianProgram{"containerd", "usr/bin/containerd"},
		debianProgram{"containerd", "usr/bin/containerd-shim-runc-v2"},
		debianProgram{"containerd", "usr/bin/ctr"},
		debianProgram{"runc", "usr/sbin/runc"},
		debianProgram{"containernetworking-plugins", cniDir + "/host-local"},
		debianProgram{"catatonit", "usr/bin/catatonit"})
}

func (b Builder) newer(ctx context.Context) (extracted, error) {
	return b.extract(ctx, pins.Get().Newer,
		debianProgram{"docker.io", "usr/sbin/dockerd"},
		debianProgram{"docker.io", "usr/sbin/docker-proxy"},
		debianProgram{"docker-cli", "usr/bin/docker"},
		debianProgram{"etcd-server", "usr/bin/etcd"},
		debianProgram{"etcd-client", "usr/bin/etcdctl"},
		debianProgram{"busybox-static", busyboxPath})
}

// AptRepository returns a folder from which a node's apt can install the packages.
func (b Builder) AptRepository(ctx context.Context, packages []string) (string, reports.Part, error) {
	if err := debian.CheckNames(packages); err != nil {
		return "", reports.Part{}, err
	}
	set := pins.Debian{Suite: pins.Get().Base.Suite, Packages: slices.Compact(slices.Sorted(slices.Values(packages)))}
	names := strings.Join(set.Packages, " ")
	key := store.Key{Kind: "debian", Label: "an apt repository of " + names, Inputs: []string{"repository", fmt.Sprint(set)}}
	const folder = "repository"
	dir, part, err := store.Get(ctx, b.Store, key, func(dir string) (part reports.Part, err error) {
		progress.Step(ctx, "fetching %s", key.Label)
		dir, part = filepath.Join(dir, folder), reports.Part{Name: "apt-repository", Version: names, Origin: "Debian " + set.Suite}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return part, err
		}
		if err := debian.Repository(ctx, set, dir); err != nil {
			return part, err
		}
		part.SHA256, err = tree.Sum(filepath.Join(dir, debian.Index))
		return part, err
	})
	return filepath.Join(dir, folder), part, err
}
