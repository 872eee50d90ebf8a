package catalogue

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

func TestBuildsNameWhatDiffersBetweenLabs(t *testing.T) {
	g := NewWithT(t)
	lab := func(kubeadm reports.Part) []reports.Part {
		return []reports.Part{
			{Name: "containerd", Version: "1.6.20", Origin: "Debian bookworm"}, {Name: "etcd", Version: "3.5.16", Origin: "Debian trixie"},
			kubeadm, {Name: "kubelet", Version: "v1.30.3", Origin: "conda-forge"},
		}
	}
	g.Expect(Builds(lab(reports.Part{Name: "kubeadm", Version: "v1.30.3", Origin: "conda-forge"}))).
		To(Equal("Kubernetes v1.30.3 (conda-forge), containerd 1.6.20 (Debian)"))
	g.Expect(Builds(lab(reports.Part{Name: "kubeadm", Version: "v1.30.1", Origin: "/home/me/kubernetes"}))).
		To(Equal("Kubernetes v1.30.3 (conda-forge), kubeadm v1.30.1, containerd 1.6.20 (Debian)"))
	g.Expect(Builds(nil)).To(BeEmpty())
}
