package libvirt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
	"github.com/unkind-lab/unkind/harness/internal/node"
)

// clients has one entry per VM for the whole process, however often a lab is opened, because a VM has few ports.
var clients = struct {
	sync.Mutex
	bySockets map[string]*agent.Client
}{bySockets: map[string]*agent.Client{}}

func forgetClients(dir string) {
	clients.Lock()
	defer clients.Unlock()
	for sockets := range clients.bySockets {
		if strings.HasPrefix(sockets, dir) {
			delete(clients.bySockets, sockets)
		}
	}
}

// vm is a node.
type vm struct {
	provider   *Provider
	lab        record
	plan       plan
	domainType string
	agent      *agent.Client
}

var (
	_ node.Rebooter    = (*vm)(nil)
	_ provider.Console = (*vm)(nil)
)

func (p *Provider) newVMs(lab record, plans []plan, domainType string) []*vm {
	clients.Lock()
	defer clients.Unlock()
	vms := make([]*vm, len(plans))
	for index, v := range plans {
		if clients.bySockets[v.sockets] == nil {
			clients.bySockets[v.sockets] = agent.NewClient(v.sockets)
		}
		vms[index] = &vm{provider: p, lab: lab, plan: v, domainType: domainType, agent: clients.bySockets[v.sockets]}
	}
	return vms
}

// machines takes the gateway last.
func machines(vms []*vm) *provider.Machines {
	gateway := vms[len(vms)-1]
	all := &provider.Machines{Gateway: gateway, Slowness: slowness(gateway.domainType)}
	for _, v := range vms[:len(vms)-1] {
		all.Nodes = append(all.Nodes, v)
	}
	return all
}

func (v *vm) Name() string { return v.plan.Name }

// Run waits for a guest that is still booting.
func (v *vm) Run(ctx context.Context, cmd node.Command) error {
	connecting, cancel := v.withBootTimeout(ctx)
	defer cancel()
	session, err := v.agent.Session(connecting)
	if err != nil {
		return fmt.Errorf("cannot reach %s: %w", v.Name(), err)
	}
	code, err := session.Run(ctx, cmd)
	switch {
	case err != nil:
		return fmt.Errorf("running a command on %s: %w", v.Name(), err)
	case code != 0:
		return &node.ExitError{Node: v.Name(), Args: cmd.Args, Code: code}
	}
	return nil
}

// Console returns the serial console of every boot so far.
func (v *vm) Console(context.Context) ([]byte, error) { return os.ReadFile(v.plan.console()) }

func (v *vm) bootTimeout() time.Duration {
	return 2*time.Minute + time.Duration(slowness(v.domainType))*30*time.Second
}

func (v *vm) withBootTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, v.bootTimeout(), errors.New("gave up after "+v.bootTimeout().String()))
}
