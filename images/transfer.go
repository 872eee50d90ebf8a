package images

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/unkind-lab/unkind/images/internal/fetch"
	"github.com/unkind-lab/unkind/images/internal/pack"
	"github.com/unkind-lab/unkind/images/internal/store"
	"github.com/unkind-lab/unkind/internal/fail"
	"github.com/unkind-lab/unkind/internal/progress"
)

// Contents says which labs a file of images can start.
type Contents struct {
	// Unkind is the version that wrote the file.
	Unkind string     `json:"unkind"`
	Nodes  []NodeSpec `json:"nodes"`
}

// Shared gets from a cache what every lab uses besides its nodes, such as the gateway.
type Shared func(context.Context, *Cache) error

// Export writes all that container labs with these nodes need, and first builds what the cache lacks.
// The location is a path, or oci://HOST/REPOSITORY:TAG.
func (c *Cache) Export(ctx context.Context, location string, contents Contents, shared Shared) error {
	write := func(file string) error {
		if err := c.gather(ctx, contents.Nodes, shared); err != nil {
			return err
		}
		names, err := c.survey(ctx, contents.Nodes, shared)
		if err != nil {
			return err
		}
		about, err := json.Marshal(contents)
		if err != nil {
			return err
		}
		progress.Step(ctx, "packing %d entries of the cache", len(names))
		return pack.Write(ctx, file, string(c.entries()), names, about)
	}
	text, toRegistry := strings.CutPrefix(location, pack.RegistryScheme)
	if !toRegistry {
		if err := checkTarget(location); err != nil {
			return err
		}
		return write(location)
	}
	ref, err := pack.Reference(text)
	if err != nil {
		return err
	}
	return c.entries().Stage(ctx, transferKey(location), func(staged store.Store) error {
		file := filepath.Join(string(staged), "images")
		if err := write(file); err != nil {
			return err
		}
		progress.Step(ctx, "pushing %s", ref)
		return pack.Push(ctx, file, ref)
	})
}

// checkTarget refuses a path before minutes of building.
func checkTarget(file string) error {
	if file == "" || strings.Contains(file, "://") {
		return fail.BadSource("%q is neither a path nor %sHOST/REPOSITORY:TAG", pack.Describe(file), pack.RegistryScheme)
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fail.BadSource("%s is not a regular file", file)
	}
	trial, err := os.CreateTemp(filepath.Dir(file), ".unkind-")
	if err != nil {
		return fail.BadSource("%s cannot be written: %w", file, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// Import fills the cache from what Export wrote, at a path, an http or https URL, or oci://HOST/REPOSITORY:TAG.
// sha256, unless empty, is what the file's checksum must be. A file that is damaged, is for another architecture or
// lacks something that this version needs is refused with ErrBadSource, before the cache is changed.
func (c *Cache) Import(ctx context.Context, location, sha256 string, shared Shared) (contents Contents, err error) {
	var want fetch.Checksum
	if sha256 != "" {
		if want, err = fetch.ParseChecksum(sha256); err != nil {
			return contents, err
		}
	}
	key := transferKey(location)
	err = c.entries().Stage(ctx, key, func(staged store.Store) error {
		return pack.With(ctx, location, want, c.entries().Partial(key), func(p *pack.Pack) error {
			if err := json.Unmarshal(p.About(), &contents); err != nil || len(contents.Nodes) == 0 {
				return fail.BadSource("it does not say which nodes it holds")
			}
			return c.unpack(ctx, p, &Cache{Dir: string(staged)}, contents, shared)
		})
	})
	if err != nil {
		return Contents{}, fmt.Errorf("%s: %w", pack.Describe(location), err)
	}
	return contents, nil
}

// unpack tries the file's entries in a cache of their own, and takes over those that its nodes use.
func (c *Cache) unpack(ctx context.Context, p *pack.Pack, trial *Cache, contents Contents, shared Shared) error {
	progress.Step(ctx, "unpacking the images")
	dir := string(trial.entries())
	if err := errors.Join(store.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	if err := p.Extract(ctx, dir); err != nil {
		return err
	}
	names, err := trial.survey(ctx, contents.Nodes, shared)
	if err != nil {
		lacking := strings.TrimPrefix(err.Error(), store.ErrAbsent.Error()+" ")
		return fail.BadSource("unkind %q wrote it, and this version needs another build of: %s", contents.Unkind, lacking)
	}
	for _, name := range names {
		if err := c.entries().Adopt(ctx, trial.entries(), name); err != nil {
			return err
		}
	}
	return nil
}

// Holds reports whether a container lab with this node can start with nothing built.
func (c *Cache) Holds(ctx context.Context, node NodeSpec, shared Shared) bool {
	_, err := store.Survey(ctx, func(ctx context.Context) error {
		_, errNode := c.Node(ctx, node)
		return errors.Join(errNode, shared(ctx, c))
	})
	return err == nil
}

// survey names the entries that labs with these nodes use, and builds none.
func (c *Cache) survey(ctx context.Context, nodes []NodeSpec, shared Shared) ([]string, error) {
	return store.Survey(ctx, func(ctx context.Context) error { return c.gather(ctx, nodes, shared) })
}

func (c *Cache) gather(ctx context.Context, nodes []NodeSpec, shared Shared) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := shared(ctx, c); err != nil {
			return err
		}
		_, err := c.Engine(ctx)
		return err
	})
	group.Go(func() error {
		for _, node := range nodes {
			if _, err := c.Node(ctx, node); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func transferKey(location string) store.Key {
	return store.Key{Kind: "transfer", Label: pack.Describe(location), Inputs: []string{location}}
}
