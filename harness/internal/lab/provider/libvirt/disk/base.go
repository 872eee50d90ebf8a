package disk

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/images"
)

//go:embed guest/base.sh
var baseScript string

// getKernels returns the machine's own kernel first.
func getKernels(ctx context.Context, cache *images.Cache, t tools, machine provider.Machine) ([]kernel, error) {
	var kernels []kernel
	for _, version := range append([]string{machine.Kernel}, machine.ExtraKernels...) {
		rank, err := kernelRank(version)
		if err != nil {
			return nil, err
		}
		k, err := getKernel(ctx, cache, t, rank)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(kernels, k) {
			kernels = append(kernels, k)
		}
	}
	return kernels, nil
}

// getBase returns the disk that all machines with this system, these kernels and this size share. Making the file
// system at its full size costs next to nothing on the host, where growing it would cost every boot.
func getBase(ctx context.Context, cache *images.Cache, t tools, kernels []kernel, agentFile string, root images.RootFS, sizeMiB int) (string, error) {
	var kernelLayers []string
	for _, k := range kernels {
		kernelLayers = append(kernelLayers, filepath.Join(k.dir, "kernel.tar"))
	}
	slices.Sort(kernelLayers)
	args := []string{"sh", "-ec", baseScript, "sh", strconv.Itoa(sizeMiB), rootUUID, agentFile, agent.Path, t.path("grub.tar")}
	for _, layer := range root.Layers {
		args = append(args, layer.Path)
	}
	args = append(args, kernelLayers...)

	inputs := append([]string{fmt.Sprintf("VM disk of %d MiB", sizeMiB), root.Key}, args...)
	for _, k := range kernels {
		inputs = append(inputs, k.release)
	}
	slices.Sort(inputs[len(inputs)-len(kernels):])
	if os.Geteuid() != 0 {
		args = append([]string{"fakeroot"}, args...)
	}
	dir, err := cache.Entry(ctx, "vm-disk", inputs, func(dir string) error {
		_, err := output(ctx, dir, args[0], args[1:]...)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("making the base disk: %w", err)
	}
	return filepath.Join(dir, "base.qcow2"), nil
}
