package lab

import (
	"fmt"
	"slices"

	"github.com/unkind-lab/unkind/harness/internal/lab/cni"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/reports"
)

// CheckPodNetwork says what is wrong with the settings of an environment's pod network.
func CheckPodNetwork(env scenario.Environment) error {
	if network := cni.Of(env); network != nil {
		return network.Check(env.CNISettings)
	}
	return nil
}

// podNetwork writes the manifest for the version that the nodes were built with.
func (d drafter) podNetwork() (err error) {
	env, b := d.order.Environment, d.blueprint
	network := cni.Of(env)
	if network == nil {
		return nil
	}
	agent := slices.IndexFunc(b.Parts, func(part reports.Part) bool { return part.Name == env.CNIName() })
	if agent < 0 {
		return fmt.Errorf("%w: no node has a runtime for %s", images.ErrBadSource, env.CNIName())
	}
	b.Network, err = network.Manifest(b.Parts[agent].Version, env.CNISettings, b.Spec.Family.PodCIDRs())
	return err
}
