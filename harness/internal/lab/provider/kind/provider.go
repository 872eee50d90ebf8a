// Package kind provides nodes as privileged containers, made by kind's library.
package kind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/unkind-lab/unkind/harness/internal/lab/engine"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/speed"
	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/internal/progress"
)

// Provider keeps its engine from the first lab until Close.
type Provider struct {
	cache *images.Cache

	mu     sync.Mutex
	engine *engine.Engine
}

// New returns a provider that has started nothing yet.
func New(cache *images.Cache) *Provider { return &Provider{cache: cache} }

// Check says what keeps this machine from running container nodes.
func (p *Provider) Check(ctx context.Context) error { return engine.Check(ctx) }

// Create implements provider.Provider.
func (p *Provider) Create(ctx context.Context, spec provider.Spec) (*provider.Machines, error) {
	top, err := topLayer(ctx, p.cache)
	if err != nil {
		return nil, err
	}
	docker, err := p.acquire(ctx, spec.Gateway, top)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(hostFile(spec), []byte(docker.Address()), 0o600); err != nil {
		return nil, err
	}
	machines := find(docker, spec)
	if err := boot(ctx, docker, spec, top, machines); err != nil {
		return nil, errors.Join(err, p.Delete(context.WithoutCancel(ctx), spec))
	}
	return machines, nil
}

func boot(ctx context.Context, docker *engine.Engine, spec provider.Spec, top []byte, machines *provider.Machines) error {
	gatewayImage, err := loadImage(ctx, docker, spec.Gateway, top)
	if err != nil {
		return err
	}
	var nodeImages []string
	for _, machine := range spec.Machines {
		image, err := loadImage(ctx, docker, machine.RootFS, top)
		if err != nil {
			return err
		}
		nodeImages = append(nodeImages, image)
	}
	progress.Step(ctx, "starting the nodes")
	underlay, err := createNetwork(ctx, docker, spec)
	if err != nil {
		return err
	}
	if err := startContainers(ctx, docker, spec, gatewayImage, nodeImages); err != nil {
		return err
	}
	if err := loadModules(ctx, newContainer(docker, nodeContainer(spec, 0), spec.Machines[0].Name)); err != nil {
		return err
	}
	if err := link(ctx, spec, underlay, machines); err != nil {
		return err
	}
	if docker.Podman {
		if err := checkLink(ctx, spec, machines.Nodes[0]); err != nil {
			return err
		}
	}
	if spec.AllowEgress {
		return openUplink(ctx, docker, spec, machines.Gateway)
	}
	return nil
}

// Open implements provider.Provider.
func (p *Provider) Open(ctx context.Context, spec provider.Spec) (*provider.Machines, error) {
	host, err := os.ReadFile(hostFile(spec))
	if err != nil {
		return nil, fmt.Errorf("lab %s has no nodes: %w", spec.Lab, err)
	}
	docker, err := engine.Dial(ctx, string(host))
	if err != nil {
		return nil, err
	}
	return find(docker, spec), nil
}

// Close lets go of the engine.
func (p *Provider) Close(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.engine == nil {
		return nil
	}
	docker := p.engine
	p.engine = nil
	return docker.Release(ctx)
}

func (p *Provider) acquire(ctx context.Context, trialImage images.RootFS, top []byte) (*engine.Engine, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	if p.engine == nil {
		p.engine, err = engine.Acquire(ctx, p.cache, func(ctx context.Context, docker *engine.Engine) error {
			return tryPrivileged(ctx, docker, trialImage, top)
		})
	}
	return p.engine, err
}

func find(docker *engine.Engine, spec provider.Spec) *provider.Machines {
	machines := &provider.Machines{
		Gateway:  newNode(docker, gatewayContainer(spec), provider.GatewayName),
		Slowness: speed.Slowness(),
	}
	for index, machine := range spec.Machines {
		machines.Nodes = append(machines.Nodes, newNode(docker, nodeContainer(spec, index), machine.Name))
	}
	return machines
}

// hostFile records which engine a lab runs on.
func hostFile(spec provider.Spec) string { return filepath.Join(spec.Dir, "docker-host") }
