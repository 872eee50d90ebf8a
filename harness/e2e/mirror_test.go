//go:build e2e && linux

package e2e

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/reports"
)

// localInternet serves a script and an image under every name, behind a proxy that reaches nothing else.
// It returns the variables that lead a program there, and the function that takes it away.
func localInternet(t *testing.T) (env []string, stop func()) {
	g, world := NewWithT(t), http.NewServeMux()
	world.Handle("/v2/", registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	world.Handle("/latest", http.RedirectHandler("https://cdn.example.com/setup.sh", http.StatusFound))
	world.HandleFunc("/setup.sh", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "touch /from-upstream") })
	server := httptest.NewTLSServer(world)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far); near.Close() }()
		_, _ = io.Copy(far, near)
	}))
	stop = func() { proxy.Close(); server.Close() }
	t.Cleanup(stop)
	image, err := random.Image(1<<20, 2)
	g.Expect(err).NotTo(HaveOccurred())
	tag, err := name.NewTag(server.Listener.Addr().String() + "/team/app:1")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(remote.Write(tag, image, remote.WithTransport(server.Client().Transport))).To(Succeed())
	ca := write(t, t.TempDir(), "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return []string{"HTTPS_PROXY=" + proxy.URL, "HTTP_PROXY=" + proxy.URL, "NO_PROXY=none.invalid", "SSL_CERT_FILE=" + ca}, stop
}

func TestAnInstallersDownloadsAreRecordedAndReplayed(t *testing.T) {
	sideBySide(t)
	g, dir := NewWithT(t), t.TempDir()
	write(t, dir, "own.txt", "stands in")
	file := write(t, dir, "s.yaml", head+`name: downloads
healthy: true
environment:
  gateway:
    hosts: ["*.example.com"]
    urls: {"https://files.example.org/own.txt": own.txt}
    packages: [tree]
installer:
  run: |
    set -o pipefail
    ! getent hosts stats.example.net
    curl -fsSL https://get.example.com/latest | sh
    test -e /from-upstream
    curl -fsS https://files.example.org/own.txt | grep 'stands in'
    apt-get update; apt-get install -y tree; tree --version
    crictl pull registry.example.com/team/app:1
    kubeadm init --config /etc/kubernetes/kubeadm-config.yaml
    kubectl --kubeconfig /etc/kubernetes/admin.conf taint node cp1 node-role.kubernetes.io/control-plane-
`)
	// This run also builds all that the next would otherwise ask the proxy for.
	unlisted := reports.Request{URL: "stats.example.net", Why: "it is not among gateway.hosts"}
	g.Expect(results(t, 3, "run", file)[0].Unanswered).
		To(ConsistOf(unlisted, reports.Request{URL: "https://get.example.com/latest", Why: "it is not in the lock file"}))

	env, stop := localInternet(t)
	record := exec.Command("unkind", "run", file, "--download", "--out", t.TempDir())
	record.Env = append(record.Environ(), env...)
	said, err := record.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", said)
	stop()
	t.Log("\n" + program(t, 0, "cat", filepath.Join(dir, "s.lock")))
	g.Expect(results(t, 0, "run", file, "--cold")[0].Unanswered).To(ConsistOf(unlisted))
}
