//go:build e2e

package provider_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/unkind-lab/unkind/harness/internal/lab/gateway"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/kind"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/libvirt"
	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/images"
)

type checkedProvider interface {
	provider.Provider
	Check(ctx context.Context) error
}

var providers = map[string]func(*images.Cache) checkedProvider{
	"kind":    func(cache *images.Cache) checkedProvider { return kind.New(cache) },
	"libvirt": func(cache *images.Cache) checkedProvider { return libvirt.New(cache) },
}

// lab is the running lab that a provider's tests share.
type lab struct {
	*provider.Machines
	kind     string
	cache    *images.Cache
	provider provider.Provider
	spec     provider.Spec
}

type test struct {
	name string
	run  func(*testing.T, lab)
}

// common is what every provider must do.
var common = []test{
	{"exit codes", exitCodes},
	{"environment", environment},
	{"streaming", streaming},
	{"large files", largeFiles},
	{"unpacking", unpacking},
	{"terminal", terminal},
	{"cancellation", cancellation},
	{"names and addresses", namesAndAddresses},
	{"traffic", traffic},
	{"no route out", noRouteOut},
	{"firewalled node", firewalledNode},
	{"open", open},
	{"reboot", reboot},
}

func TestConformance(t *testing.T) {
	t.Run("kind", func(t *testing.T) {
		conform(t, "kind", provider.Machine{Name: "second"}, []test{{"killed agent", killedAgent}})
	})
	t.Run("libvirt", func(t *testing.T) {
		conform(t, "libvirt", oldMachine, vmTests)
	})
}

func conform(t *testing.T, name string, second provider.Machine, own []test) {
	cache := must(images.Open(""))(t)
	p := newProvider(t, name, cache)
	if err := p.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	l := lab{kind: name, cache: cache, provider: p, spec: newSpec(t, cache, provider.Machine{Name: "first"}, second)}
	l.Machines = create(t, p, l.spec)
	for _, test := range append(append(common, own...), test{"delete", deletion}) {
		t.Run(test.name, func(t *testing.T) { test.run(t, l) })
	}
}

func newProvider(t *testing.T, name string, cache *images.Cache) checkedProvider {
	p := providers[name](cache)
	if closer, ok := p.(interface{ Close(context.Context) error }); ok {
		t.Cleanup(func() { check(t, closer.Close(context.Background())) })
	}
	return p
}

func newSpec(t *testing.T, cache *images.Cache, machines ...provider.Machine) provider.Spec {
	for i := range machines {
		if machines[i].CloudImage == "" {
			machines[i].RootFS = must(cache.Node(t.Context(), images.NodeSpec{}))(t)
		}
	}
	return provider.Spec{
		Lab: "test-" + strings.ToLower(rand.Text()[:10]), Dir: t.TempDir(), Family: provider.Dual,
		Machines: machines, Gateway: must(gateway.RootFS(t.Context(), cache))(t),
	}
}

func create(t *testing.T, p provider.Provider, spec provider.Spec) *provider.Machines {
	deleteLater(t, p, spec)
	return must(p.Create(t.Context(), spec))(t)
}

func deleteLater(t *testing.T, p provider.Provider, spec provider.Spec) {
	t.Cleanup(func() { check(t, p.Delete(context.Background(), spec)) })
}

// visitVariable makes the test binary another process that opens a lab, and prints the first node's name.
const visitVariable = "UNKIND_TEST_VISIT"

type visit struct {
	Provider string
	Spec     provider.Spec
}

func TestMain(m *testing.M) {
	request := os.Getenv(visitVariable)
	if request == "" {
		os.Exit(m.Run())
	}
	if err := visitLab(context.Background(), request); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func visitLab(ctx context.Context, request string) error {
	var to visit
	if err := json.Unmarshal([]byte(request), &to); err != nil {
		return err
	}
	cache, err := images.Open("")
	if err != nil {
		return err
	}
	machines, err := providers[to.Provider](cache).Open(ctx, to.Spec)
	if err != nil {
		return err
	}
	return machines.Nodes[0].Run(ctx, node.Command{Args: []string{"uname", "-n"}, Stdout: os.Stdout})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

// sh returns a script's output without the space around it.
func sh(t *testing.T, n node.Node, script string, args ...string) string {
	t.Helper()
	return strings.TrimSpace(must(node.Script(t.Context(), n, script, args...))(t))
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
