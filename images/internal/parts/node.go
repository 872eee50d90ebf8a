package parts

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/unkind-lab/unkind/images/internal/debian"
	"github.com/unkind-lab/unkind/images/internal/kube"
	"github.com/unkind-lab/unkind/images/internal/tree"
	"github.com/unkind-lab/unkind/reports"
)

// System is a root file system. Layers that many systems share come first.
type System struct {
	Layers []Layer
	Parts  []reports.Part
}

// Node builds a node. It is bare when version is empty, and then further releases bring only their programs.
func (b Builder) Node(ctx context.Context, version, runtime, network string, packages, further []string) (System, error) {
	if err := debian.CheckNames(packages); err != nil {
		return System{}, err
	}
	packages = slices.Compact(slices.Sorted(slices.Values(packages)))
	var others []Kubernetes
	for _, text := range further {
		k, err := b.Kubernetes(ctx, text)
		if err != nil {
			return System{}, err
		}
		others = append(others, k)
	}
	slices.SortFunc(others, func(a, b Kubernetes) int { return strings.Compare(a.Version, b.Version) })
	others = slices.CompactFunc(others, func(a, b Kubernetes) bool { return a.Version == b.Version })

	var s System
	var extra Layer
	group, groupCtx := errgroup.WithContext(ctx)
	if len(packages) > 0 {
		start(groupCtx, group, &extra, func(ctx context.Context) (Layer, error) { return b.withPackages(ctx, packages) })
	}
	start(groupCtx, group, &s, func(ctx context.Context) (System, error) {
		if version != "" {
			return b.cluster(ctx, version, runtime, network, others)
		}
		base, err := b.Base(ctx)
		return System{Layers: []Layer{base}, Parts: []reports.Part{basePart(base)}}, err
	})
	if err := group.Wait(); err != nil {
		return System{}, err
	}
	for _, k := range others {
		layer, err := b.assemble(ctx, "the layer for upgrades to "+k.Version, tree.Tree{}, k.under("opt/kubernetes/"+k.Version))
		if err != nil {
			return System{}, err
		}
		s.Layers = append(s.Layers, layer)
		for _, name := range kube.OnNode {
			s.addParts(k.Programs[name].Part)
		}
	}
	if len(packages) > 0 {
		s.Layers = append(s.Layers, extra)
		s.addParts(reports.Part{Name: "packages", Version: strings.Join(packages, " "), SHA256: extra.SHA256, Origin: "Debian"})
	}
	return s, nil
}

func (s *System) addParts(parts ...reports.Part) {
	for _, part := range parts {
		if !slices.Contains(s.Parts, part) {
			s.Parts = append(s.Parts, part)
		}
	}
}

func (k Kubernetes) under(dir string) map[string]Program {
	programs := map[string]Program{}
	for _, name := range kube.OnNode {
		programs[dir+"/"+name] = k.Programs[name]
	}
	return programs
}

func (b Builder) cluster(ctx context.Context, version, runtime, network string, others []Kubernetes) (System, error) {
	r, err := b.Release(ctx, version, runtime)
	if err != nil {
		return System{}, err
	}
	s := System{Layers: []Layer{r.Base, {}, {}, {}}}
	if network != "" {
		plugin, err := b.addPodNetwork(ctx, &r, network)
		if err != nil {
			return System{}, err
		}
		s.Layers = append(s.Layers, plugin)
	}
	s.Parts = append([]reports.Part{basePart(r.Base)}, r.Parts...)
	containerd, _ := ContainerdVersion(runtime, version)
	for _, k := range others {
		other, err := b.Release(ctx, k.Version, "containerd@"+containerd) // an upgrade leaves the runtime alone
		if err != nil {
			return System{}, err
		}
		maps.Copy(r.Images, other.Images)
		s.addParts(other.Parts...)
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, recipe := range []func(context.Context, Release) (Layer, error){b.runtimeLayer, b.kubernetesLayer, b.imagesLayer} {
		start(ctx, group, &s.Layers[i+1], func(ctx context.Context) (Layer, error) { return recipe(ctx, r) })
	}
	err = group.Wait()
	return s, err
}
