package check

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/unkind-lab/unkind/harness/internal/cluster"
	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/wait"
)

// awaitControlPlane waits apart from the rest of the gate, so that no more pods are started for it.
// It names the pod that is not ready, whichever time limit ends the wait.
func awaitControlPlane(ctx context.Context, c *cluster.Cluster, api corev1.CoreV1Interface) (unready error) {
	err := wait.Until(ctx, "the control plane", c.Patience(20*time.Second), func(ctx context.Context) error {
		err := readyControlPlane(ctx, c, api)
		if unready == nil || ctx.Err() == nil {
			unready = err
		}
		return err
	})
	if err == nil {
		return nil
	}
	return unready
}

// readyControlPlane wants each control-plane pod Ready. A control plane that runs as services has none.
func readyControlPlane(ctx context.Context, c *cluster.Cluster, api corev1.CoreV1Interface) error {
	pods, err := api.Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{LabelSelector: "tier=control-plane"})
	if err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if !stateOf(pod).ready && !passesProbes(ctx, c, pod) {
			return errors.New(stateOf(pod).String() + lastWarning(ctx, api, &pod))
		}
	}
	return nil
}

// passesProbes makes the kubelet's own requests, for a pod that is unready only because they are not yet due.
// kubeadm delays them by ten to twenty seconds, which every lab would otherwise wait out.
func passesProbes(ctx context.Context, c *cluster.Cluster, pod v1.Pod) bool {
	host, err := c.Node(pod.Spec.NodeName)
	if err != nil || len(pod.Spec.Containers) != 1 || len(pod.Status.ContainerStatuses) != 1 {
		return false
	}
	container, status := pod.Spec.Containers[0], pod.Status.ContainerStatuses[0]
	if status.State.Running == nil || status.Started == nil || *status.Started || container.StartupProbe == nil {
		return false
	}
	for _, probe := range []*v1.Probe{container.StartupProbe, container.LivenessProbe, container.ReadinessProbe} {
		if probe == nil {
			continue
		}
		if probe.HTTPGet == nil {
			return false
		}
		address := probeURL(*probe.HTTPGet, container, pod.Status.PodIP)
		_, err := node.Output(ctx, host, "curl", "--fail", "--insecure", "--globoff", "--noproxy", "*", "--max-time", slowness(c), address)
		if err != nil {
			return false
		}
	}
	return true
}

func probeURL(get v1.HTTPGetAction, container v1.Container, podIP string) string {
	port := get.Port.String()
	for _, named := range container.Ports {
		if named.Name == port {
			port = strconv.Itoa(int(named.ContainerPort))
		}
	}
	return strings.ToLower(cmp.Or(string(get.Scheme), "http")) + "://" + net.JoinHostPort(cmp.Or(get.Host, podIP), port) + get.Path
}
