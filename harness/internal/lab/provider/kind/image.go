package kind

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	dockercontainer "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/client"

	"github.com/unkind-lab/unkind/harness/internal/lab/engine"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/internal/imagetar"
	"github.com/unkind-lab/unkind/internal/progress"
)

// overlay is what turns a provider-neutral root file system into a container node.
//
//go:embed overlay
var overlay embed.FS

const (
	bootProgram  = "/usr/local/libexec/container-boot"
	enterProgram = "/usr/local/libexec/container-enter"
	agentProgram = "/usr/local/libexec/container-agent"
)

// maskedUnits would change the host, or only slow the boot.
var maskedUnits = []string{
	"systemd-binfmt.service", "proc-sys-fs-binfmt_misc.automount", "systemd-modules-load.service", "modprobe@.service",
	"getty.target", "console-getty.service", "timers.target", "systemd-logind.service", "e2scrub_reap.service",
	"systemd-journald-audit.socket", "systemd-pstore.service", "systemd-random-seed.service", "swap.target",
	"sys-kernel-debug.mount", "sys-kernel-tracing.mount", "sys-kernel-config.mount", "sys-fs-fuse-connections.mount",
	"dev-hugepages.mount", "ldconfig.service", "systemd-firstboot.service", "systemd-journal-catalog-update.service",
	"kmod-static-nodes.service", "systemd-update-utmp.service", "systemd-update-utmp-runlevel.service",
}

var loading sync.Mutex

// loadImage returns the name of root's image, loading it first if the engine lacks it.
func loadImage(ctx context.Context, docker *engine.Engine, root images.RootFS, top []byte) (string, error) {
	key := sha256.Sum256(append([]byte(root.Key), top...))
	image := fmt.Sprintf("unkind.test/node:%x", key[:8])
	if _, err := docker.ImageInspect(ctx, image); err == nil {
		return image, nil
	}
	loading.Lock()
	defer loading.Unlock()
	if _, err := docker.ImageInspect(ctx, image); err == nil {
		return image, nil
	}
	progress.Step(ctx, "loading a node image into %s", docker.Name())
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(writeArchive(writer, image, root, top)) }()
	response, err := docker.ImageLoad(ctx, reader, client.ImageLoadWithQuiet(true))
	if err != nil {
		return "", fmt.Errorf("loading %s: %w", image, err)
	}
	defer response.Close()
	said, err := io.ReadAll(response)
	if _, missing := docker.ImageInspect(ctx, image); missing != nil {
		return "", errors.Join(fmt.Errorf("loading %s: %s", image, said), err)
	}
	return image, nil
}

func writeArchive(w io.Writer, image string, root images.RootFS, top []byte) error {
	config := v1.Config{
		Entrypoint: []string{bootProgram}, StopSignal: "SIGRTMIN+3",
		Env:    []string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin", "container=docker"},
		Labels: map[string]string{engine.Label: "true"},
	}
	var layers []imagetar.Layer
	for _, layer := range root.Layers {
		layers = append(layers, imagetar.Layer{Path: layer.Path, SHA256: layer.SHA256})
	}
	return imagetar.Write(w, image, v1.ConfigFile{Config: config}, append(layers, imagetar.InMemory(top))...)
}

// topLayer holds the overlay and the agent.
func topLayer(ctx context.Context, cache *images.Cache) ([]byte, error) {
	built, err := agent.Build(ctx, cache)
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	err = fs.WalkDir(overlay, "overlay", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := overlay.ReadFile(path)
		if err != nil {
			return err
		}
		mode := int64(0o644)
		if bytes.HasPrefix(content, []byte("#!")) {
			mode = 0o755
		}
		return addFile(archive, strings.TrimPrefix(path, "overlay/"), mode, content)
	})
	for _, unit := range maskedUnits {
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "etc/systemd/system/" + unit, Linkname: "/dev/null", Mode: 0o777}))
	}
	err = errors.Join(err, addFile(archive, agentProgram[1:], 0o755, program), archive.Close())
	return layer.Bytes(), err
}

func addFile(archive *tar.Writer, name string, mode int64, content []byte) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}

// tryPrivileged finds out whether an engine can start a privileged container, which some that answer cannot.
func tryPrivileged(ctx context.Context, docker *engine.Engine, root images.RootFS, top []byte) error {
	image, err := loadImage(ctx, docker, root, top)
	if err != nil {
		return err
	}
	trial, err := docker.ContainerCreate(ctx, client.ContainerCreateOptions{
		Config:     &dockercontainer.Config{Image: image, Entrypoint: []string{"true"}, Labels: map[string]string{labLabel: ""}},
		HostConfig: &dockercontainer.HostConfig{Privileged: true, NetworkMode: "none", CgroupnsMode: dockercontainer.CgroupnsModePrivate},
	})
	if err != nil {
		return err
	}
	_, err = docker.ContainerStart(ctx, trial.ID, client.ContainerStartOptions{})
	return errors.Join(err, removeContainer(context.WithoutCancel(ctx), docker, trial.ID))
}
