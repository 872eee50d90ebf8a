package install

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/unkind-lab/unkind/harness/internal/cluster"
	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/wait"
)

// A whole checkpoint is for an install whose files are not known beforehand. It holds every change to a container node.
//
//go:embed whole.sh
var wholeScript string

// ErrUnsaved says that a lab has state that no checkpoint can hold.
var ErrUnsaved = errors.New("a checkpoint cannot hold")

// Mark notes the state of new nodes, from which CaptureWhole tells what has changed.
func Mark(ctx context.Context, c *cluster.Cluster) error {
	return cluster.Each(ctx, c.Hosts, func(ctx context.Context, host cluster.Host) error {
		_, err := node.Script(ctx, host.Node, wholeScript, "mark")
		return err
	})
}

func wholeStep(step string) []string { return []string{"bash", "-ec", wholeScript, "bash", step} }

func archiveFile(dir string, host cluster.Host, pass string) string {
	return filepath.Join(dir, host.Name+"."+pass+".tar")
}

func podsFile(dir string) string { return filepath.Join(dir, "pods") }

// CaptureWhole saves the nodes into dir, and leaves them running. The bulk is copied while they run, and what changed
// meanwhile with their databases paused, so that no leader loses its lease.
func (k *Kubeadm) CaptureWhole(ctx context.Context, dir string) error {
	c := k.Cluster
	pass := func(name string) error {
		return cluster.Each(ctx, c.Hosts, func(ctx context.Context, host cluster.Host) error {
			return saveOutput(ctx, host.Node, archiveFile(dir, host, name), wholeStep(name))
		})
	}
	if err := cluster.Each(ctx, c.Hosts, refuseUnsaved); err != nil {
		return err
	}
	pods, err := readyPods(ctx, c, time.Time{})
	if err != nil {
		return err
	}
	if err := errors.Join(k.saveHostFacts(dir), os.WriteFile(podsFile(dir), []byte(strings.Join(pods, "\n")), 0o600)); err != nil {
		return err
	}
	if err := pass("first"); err != nil {
		return err
	}
	return whilePaused(ctx, c.Hosts, "etcd|containerd|crio|k3s.*", func() error { return pass("second") })
}

func refuseUnsaved(ctx context.Context, host cluster.Host) error {
	changes, err := node.Script(ctx, host.Node, wholeScript, "unsaved")
	if changes = strings.TrimSpace(changes); err != nil || changes == "" {
		return err
	}
	return fmt.Errorf("%w what changed on %s: %s", ErrUnsaved, host.Name, strings.ReplaceAll(changes, "\n", ", "))
}

// UnpackWhole puts the saved files on new nodes, and starts nothing.
func (k *Kubeadm) UnpackWhole(ctx context.Context, dir string) (err error) {
	if k.nesting, err = probeNesting(ctx, k.Cluster.Admin().Node); err != nil {
		return err
	}
	if err := k.checkHostFacts(dir); err != nil {
		return err
	}
	return cluster.Each(ctx, k.Cluster.Hosts, func(ctx context.Context, host cluster.Host) error {
		if err := unpackBulk(ctx, host.Node, archiveFile(dir, host, "first")); err != nil {
			return err
		}
		return pipeFile(ctx, host.Node, archiveFile(dir, host, "second"), wholeStep("unpack"))
	})
}

func unpackBulk(ctx context.Context, n node.Node, path string) error {
	disk, direct := n.(node.Disk)
	if !direct {
		return pipeFile(ctx, n, path, wholeStep("unpack"))
	}
	archive, err := os.Open(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	return disk.Unpack(ctx, archive)
}

// ResumeWhole starts unpacked nodes, and waits for the pods that were ready, since a setup may have waited for them.
func (k *Kubeadm) ResumeWhole(ctx context.Context, dir string) error {
	c, began := k.Cluster, time.Now().Truncate(time.Second)
	wanted, err := os.ReadFile(podsFile(dir))
	if err != nil {
		return err
	}
	err = k.resume(ctx, func(ctx context.Context, host cluster.Host) error {
		_, err := node.Script(ctx, host.Node, wholeScript, "start")
		return err
	})
	if err != nil {
		return err
	}
	return wait.Until(ctx, "the restored pods", c.Patience(150*time.Second), func(ctx context.Context) error {
		ready, err := readyPods(ctx, c, began)
		for _, name := range strings.Fields(string(wanted)) {
			if err == nil && !slices.Contains(ready, name) {
				return fmt.Errorf("%s is not ready", name)
			}
		}
		return err
	})
}

// readyPods names those whose containers have started since a time, and are ready. It leaves out what the health gate
// judges sooner: the control plane and DNS.
func readyPods(ctx context.Context, c *cluster.Cluster, since time.Time) (names []string, err error) {
	err = c.WithAPI(ctx, func(api corev1.CoreV1Interface) error {
		pods, err := api.Pods("").List(ctx, metav1.ListOptions{LabelSelector: "tier!=control-plane,k8s-app!=kube-dns"})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			lasting := pod.DeletionTimestamp == nil && pod.Spec.RestartPolicy == v1.RestartPolicyAlways
			if lasting && pod.Status.Phase == v1.PodRunning && !slices.ContainsFunc(pod.Status.ContainerStatuses, func(s v1.ContainerStatus) bool {
				return !s.Ready || s.State.Running == nil || s.State.Running.StartedAt.Time.Before(since)
			}) {
				names = append(names, pod.Namespace+"/"+pod.Name)
			}
		}
		return nil
	})
	return names, err
}
