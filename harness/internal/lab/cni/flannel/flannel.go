// Package flannel is the pod network of that name.
package flannel

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

//go:embed manifest.yaml
var manifest string

// Network implements cni.Network.
type Network struct{}

// netConf is flannel's net-conf.json.
type netConf struct {
	EnableIPv4, EnableIPv6 bool
	Network, IPv6Network   string `json:",omitempty"`
	Backend                backend
}

type backend struct {
	Type      string
	Port, MTU int `json:",omitempty"`
}

// Check implements cni.Network.
func (Network) Check(settings map[string]string) error {
	_, err := backendOf(settings)
	return err
}

func backendOf(settings map[string]string) (backend, error) {
	b := backend{Type: cmp.Or(settings["backend"], "vxlan")}
	if b.Type != "vxlan" && b.Type != "host-gw" {
		return b, fmt.Errorf("flannel's backend is vxlan or host-gw, not %q", b.Type)
	}
	numbers := map[string]*int{"port": &b.Port, "mtu": &b.MTU}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		number, err := strconv.ParseUint(settings[name], 10, 16)
		switch {
		case name == "backend":
		case numbers[name] == nil:
			return b, fmt.Errorf("flannel has no setting %q; it has backend, port and mtu", name)
		case b.Type != "vxlan":
			return b, fmt.Errorf("flannel's %s is a setting of vxlan, not of %s", name, b.Type)
		case err != nil || number == 0:
			return b, fmt.Errorf("flannel's %s is a number from 1 to 65535, not %q", name, settings[name])
		default:
			*numbers[name] = int(number)
		}
	}
	return b, nil
}

// Manifest implements cni.Network.
func (Network) Manifest(version string, settings map[string]string, podCIDRs []string) (_ string, err error) {
	var conf netConf
	if conf.Backend, err = backendOf(settings); err != nil {
		return "", err
	}
	for _, cidr := range podCIDRs {
		if strings.Contains(cidr, ":") {
			conf.EnableIPv6, conf.IPv6Network = true, cidr
		} else {
			conf.EnableIPv4, conf.Network = true, cidr
		}
	}
	text, err := json.Marshal(conf)
	return strings.NewReplacer("$NET_CONF", string(text), "$VERSION", version).Replace(manifest), err
}
