package images

import (
	"context"
	"fmt"

	"github.com/unkind-lab/unkind/images/internal/artifact"
	"github.com/unkind-lab/unkind/images/internal/parts"
	"github.com/unkind-lab/unkind/images/internal/tree"
	"github.com/unkind-lab/unkind/internal/fail"
	"github.com/unkind-lab/unkind/reports"
)

// Kind says what an artifact's path is.
type Kind string

// The kinds of artifact.
const (
	File         Kind = artifact.File
	Folder       Kind = artifact.Folder
	ImageArchive Kind = artifact.ImageArchive
)

// Request names an artifact and says where it comes from.
type Request struct {
	Name string
	// Source is a version, a file, a folder, or a git checkout as PATH[@REF].
	Source string
	// Dir is what a relative Source starts from.
	Dir string
	// Build is a bash script that runs in a temporary copy of the checkout. Built-in names have a default.
	Build string
	// Output is the path, in that copy, of the result.
	Output string
}

// Artifact is a file or folder in the cache, which must not be changed.
type Artifact struct {
	Path string
	Kind Kind
	Part reports.Part
}

// Download is a file or an image from outside.
type Download struct {
	// URL needs SHA256, or SHA256URL, the publisher's checksum file.
	URL       string
	SHA256    string
	SHA256URL string
	// Member picks one file out of a tar archive, which may be compressed with gzip or xz.
	Member string
	// Image is a reference to pull, in place of URL. SHA256 is then optional, and is its digest.
	Image string
}

// BuiltIn reports whether name is a part of a cluster that can be had by version and built with no Build.
//
// Deprecated: this is the harness's own plumbing, and gains no features. Start labs with package harness.
func BuiltIn(name string) bool { return parts.BuiltIn(name) }

// InPod reports whether name is a built-in part that runs as a pod, and so is swapped with PodImage.
//
// Deprecated: this is the harness's own plumbing, and gains no features. Start labs with package harness.
func InPod(name string) bool { return parts.InPod(name) }

// Artifact fetches, builds or copies what the request names. It never writes to a checkout.
func (c *Cache) Artifact(ctx context.Context, r Request) (Artifact, error) {
	a, err := artifact.Resolve(ctx, c.recipes(), artifact.Request(r))
	if err != nil {
		return Artifact{}, fmt.Errorf("%s=%s: %w", r.Name, r.Source, err)
	}
	return Artifact{Path: a.Path, Kind: Kind(a.Kind), Part: a.Part}, nil
}

// PodImage returns an archive for `ctr images import` that holds the artifact, a binary or an image, under the
// reference that kubeadm uses for name at that Kubernetes version.
//
// Deprecated: this is the harness's own plumbing, and gains no features. Start labs with package harness.
func (c *Cache) PodImage(ctx context.Context, kubernetes string, a Artifact, name string) (archive string, err error) {
	if a.Kind == Folder {
		return "", fail.BadSource("%s needs a binary or an image archive, not a folder", name)
	}
	if a.Part.SHA256 == "" {
		if a.Part.SHA256, err = tree.Sum(a.Path); err != nil {
			return "", err
		}
	}
	if a.Kind == ImageArchive {
		return c.recipes().Retag(ctx, kubernetes, name, parts.Program{Path: a.Path, Part: a.Part})
	}
	return c.recipes().Wrap(ctx, kubernetes, name, parts.Program{Path: a.Path, Part: a.Part})
}

// Download returns the cached copy. If there is none it makes one where allowed, or else returns ErrNeedsDownload.
// An interrupted download resumes, and one with a wrong checksum is not kept.
func (c *Cache) Download(ctx context.Context, d Download, allowed bool) (Artifact, error) {
	a, err := artifact.Download(d).Get(ctx, c.entries(), allowed)
	if err != nil {
		return Artifact{}, err
	}
	return Artifact{Path: a.Path, Kind: Kind(a.Kind), Part: a.Part}, nil
}

// Downloaded reports whether Download can do without the network.
func (c *Cache) Downloaded(d Download) bool { return artifact.Download(d).Cached(c.entries()) }

// AptRepository returns a folder to be served as a flat apt repository, with Debian's packages for a node and all that they depend on.
func (c *Cache) AptRepository(ctx context.Context, packages []string) (Artifact, error) {
	dir, part, err := c.recipes().AptRepository(ctx, packages)
	return Artifact{Path: dir, Kind: Folder, Part: part}, err
}
