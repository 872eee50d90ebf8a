package parts

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/unkind-lab/unkind/images/internal/pins"
	"github.com/unkind-lab/unkind/images/internal/store"
	"github.com/unkind-lab/unkind/images/internal/tree"
	"github.com/unkind-lab/unkind/internal/fail"
	"github.com/unkind-lab/unkind/internal/gobuild"
	"github.com/unkind-lab/unkind/reports"
)

// addPodNetwork puts a pod network's image among a release's, and returns the layer with its CNI plugin.
func (b Builder) addPodNetwork(ctx context.Context, r *Release, network string) (Layer, error) {
	name, version, _ := strings.Cut(network, "@")
	if name != "flannel" {
		return Layer{}, fail.BadSource("%q is not a pod network that can be built; flannel is", network)
	}
	version = "v" + strings.TrimPrefix(cmp.Or(version, pins.Get().Flannel), "v")
	agent, err := b.flanneld(ctx, version)
	if err != nil {
		return Layer{}, err
	}
	packaged, err := b.extract(ctx, pins.Get().FlannelPlugin, debianProgram{"containernetworking-plugins", cniDir + "/flannel"})
	if err != nil {
		return Layer{}, err
	}
	image := withIptables(pod{
		Programs: map[string]Program{"opt/bin/flanneld": agent},
		Borrow:   []string{"bin/cp"},
		Config:   v1.Config{Entrypoint: []string{"/opt/bin/flanneld"}},
	})
	reference := "unkind.test/flannel:" + version
	if r.Images[reference], err = b.podImage(ctx, r.Base, reference, image); err != nil {
		return Layer{}, err
	}
	plugin := packaged.programs["flannel"]
	plugin.Part.Name, plugin.Part.Differs = "flannel-cni-plugin", "the CNI project's forerunner of flannel's own plugin"
	r.Parts = append(r.Parts, agent.Part, plugin.Part)
	return b.assemble(ctx, "flannel's CNI plugin", tree.Tree{}, map[string]Program{cniDir + "/flannel": plugin})
}

// flanneld has a main of its own, since upstream's needs the SDK of a cloud that no lab uses.
func (b Builder) flanneld(ctx context.Context, version string) (Program, error) {
	recipe := gobuild.Recipe{
		Package: ".", Requires: []string{"github.com/flannel-io/flannel@" + version},
		Files: map[string]string{"main.go": embedded(0, "flanneld.go.txt").Text},
	}
	key := store.Key{Kind: "program", Label: "flannel " + version, Inputs: []string{fmt.Sprintf("%#v", recipe)}}
	return b.compile(ctx, key, "flannel", recipe, func() (reports.Part, error) {
		module, err := gobuild.Find(ctx, recipe.Requires[0])
		return reports.Part{
			Version: version, Commit: module.Origin.Hash, Origin: "Go module " + recipe.Requires[0],
			Differs: "flannel's packages under a small main, with only vxlan and host-gw, and no flags, health port or br_netfilter check",
		}, err
	})
}
