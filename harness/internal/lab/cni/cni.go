// Package cni knows the pod networks that run in pods. The plain bridge is part of preparing a node.
package cni

import (
	"github.com/unkind-lab/unkind/harness/internal/lab/cni/flannel"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
)

// Network is a pod network whose images and plugins are on every node.
type Network interface {
	// Check says what is wrong with a scenario's settings.
	Check(settings map[string]string) error
	// Manifest returns the objects to apply, for a cluster with a pod CIDR of each of its families.
	Manifest(version string, settings map[string]string, podCIDRs []string) (string, error)
}

var networks = map[string]Network{"flannel": flannel.Network{}}

// Of returns the network of an environment, or nil for the bridge and for none.
func Of(env scenario.Environment) Network { return networks[env.CNIName()] }
