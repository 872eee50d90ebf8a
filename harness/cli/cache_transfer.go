package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/internal/progress"
)

func newExportCommand() *cobra.Command {
	var versions []string
	var download bool
	cmd := &cobra.Command{
		Use:   "export FILE [SCENARIO...]",
		Short: "Write the images of container labs as one file, for machines that do not build them",
		Long: `The file holds the nodes of the releases and scenarios that are named, and what the cache lacks is built first.
With none named, it holds each pinned release that the cache has, or else the default one.
FILE may be oci://HOST/REPOSITORY:TAG.`,
		Example: `  unkind cache export images.zip
  unkind cache export images.zip --kubernetes 1.30,latest
  unkind cache export oci://registry.example.com/ci/unkind-images:1 ./my-scenarios`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			nodes, err := namedNodes(versions, args[1:])
			if err != nil {
				return err
			}
			return transfer(cmd, "exported", func(ctx context.Context, cache *images.Cache) (images.Contents, error) {
				if cache.AllowDownloads = download; len(nodes) == 0 {
					nodes = heldNodes(ctx, cache)
				}
				if len(nodes) == 0 {
					nodes = []images.NodeSpec{{Kubernetes: scenario.DefaultKubernetes}}
				}
				contents := images.Contents{Unkind: version(), Nodes: nodes}
				return contents, cache.Export(ctx, args[0], contents, lab.SharedParts)
			})
		},
	}
	cmd.Flags().StringSliceVar(&versions, "kubernetes", nil, "the `VERSIONS` to hold, such as 1.30, v1.34.3, default or latest")
	cmd.Flags().BoolVar(&download, "download", false, "let a release that conda-forge lacks come from the release downloads")
	return cmd
}

func newImportCommand() *cobra.Command {
	var sum string
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Fill the cache from a file of images, after which labs need only a container engine",
		Long: `FILE may be an http or https URL, or oci://HOST/REPOSITORY:TAG. One that is damaged, or is for another
architecture or version of unkind, is refused and changes nothing. Labs run its programs as root: trust its source.`,
		Example: `  unkind cache import images.zip
  unkind cache import https://example.com/images.zip --sha256 "$SUM"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return transfer(cmd, "imported", func(ctx context.Context, cache *images.Cache) (images.Contents, error) {
				return cache.Import(ctx, args[0], sum, lab.SharedParts)
			})
		},
	}
	cmd.Flags().StringVar(&sum, "sha256", "", "refuse a file that does not have this `CHECKSUM`")
	return cmd
}

// transfer shows the progress of an export or an import, and then what it carried.
func transfer(cmd *cobra.Command, done string, work func(context.Context, *images.Cache) (images.Contents, error)) error {
	cache, err := images.Open("")
	if err != nil {
		return broken(err)
	}
	ticker := newTicker(cmd.ErrOrStderr())
	defer ticker.close()
	task := ticker.begin(cmd.Name())
	contents, err := work(progress.With(cmd.Context(), task), cache)
	task.end("")
	if errors.Is(err, images.ErrBadSource) {
		return err
	} else if err != nil {
		return broken(err)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s the images for %s\n", done, describeNodes(contents.Nodes))
	return nil
}

func describeNodes(nodes []images.NodeSpec) string {
	var names []string
	for _, node := range nodes {
		name := "Kubernetes " + node.Kubernetes
		if node.Kubernetes == "" {
			name = "a bare node"
		}
		held := slices.Concat([]string{node.Runtime, node.PodNetwork}, node.Releases, node.Packages)
		if extra := strings.Fields(strings.Join(held, " ")); len(extra) > 0 {
			name += " (with " + strings.Join(extra, ", ") + ")"
		}
		names = append(names, name)
	}
	return oneLine(strings.Join(names, ", "))
}

// namedNodes returns, once each, the plain nodes of the releases and all that the scenarios' labs have.
func namedNodes(versions, scenarios []string) (nodes []images.NodeSpec, err error) {
	add := func(node images.NodeSpec) {
		if !slices.ContainsFunc(nodes, func(known images.NodeSpec) bool { return reflect.DeepEqual(known, node) }) {
			nodes = append(nodes, node)
		}
	}
	for _, version := range versions {
		if version == "default" {
			version = scenario.DefaultKubernetes
		}
		if version, err = lab.Release(version); err != nil {
			return nil, fmt.Errorf("--kubernetes: %w", err)
		}
		add(images.NodeSpec{Kubernetes: version})
	}
	if len(scenarios) == 0 {
		return nodes, nil
	}
	found, err := findScenarios(scenarios)
	if err != nil {
		return nil, err
	}
	for _, s := range found {
		specs, err := lab.NodeSpecs(s)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		for _, spec := range specs {
			add(spec)
		}
	}
	return nodes, nil
}

// heldNodes returns the pinned releases whose labs can start with nothing built.
func heldNodes(ctx context.Context, cache *images.Cache) (nodes []images.NodeSpec) {
	for _, version := range images.Versions() {
		if node := (images.NodeSpec{Kubernetes: version}); cache.Holds(ctx, node, lab.SharedParts) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
