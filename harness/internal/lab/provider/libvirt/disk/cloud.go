package disk

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"
)

//go:embed guest/cloud.sh
var cloudScript string

type userData struct {
	Hostname       string `json:"hostname"`
	FQDN           string `json:"fqdn"`
	ManageEtcHosts bool   `json:"manage_etc_hosts"`
	// Locale is false, as generating one takes long.
	Locale bool       `json:"locale"`
	RunCmd [][]string `json:"runcmd"`
}

// networkConfig is version 1, which every cloud-init can render for every distribution.
type networkConfig struct {
	Version int    `json:"version"`
	Config  []link `json:"config"`
}

type link struct {
	Type    string   `json:"type"`
	Name    string   `json:"name"`
	MAC     string   `json:"mac_address"`
	Subnets []subnet `json:"subnets"`
}

type subnet struct {
	// Type is "static" for IPv6 too, which old and new releases of cloud-init both take.
	Type    string `json:"type"`
	Address string `json:"address"`
	Gateway string `json:"gateway"`
}

// cloudSeed is the text of a NoCloud volume.
func cloudSeed(guest Guest) (map[string]string, error) {
	user, err := yaml.Marshal(userData{
		Hostname: guest.Name, FQDN: guest.Name,
		RunCmd: [][]string{{"sh", "-ec", cloudScript, "sh", agent.Path, agent.UnitName}},
	})
	if err != nil {
		return nil, err
	}
	eth0 := link{Type: "physical", Name: "eth0", MAC: guest.MAC}
	for i, address := range guest.Addresses {
		eth0.Subnets = append(eth0.Subnets, subnet{"static", address.String(), guest.Routers[i].Addr().String()})
	}
	network, err := yaml.Marshal(networkConfig{Version: 1, Config: []link{eth0}})
	return map[string]string{
		"meta-data":      fmt.Sprintf("instance-id: %q\nlocal-hostname: %[1]q\n", guest.Name),
		"user-data":      "#cloud-config\n" + string(user),
		"network-config": string(network),
		"hosts":          guest.Hosts,
		"resolv.conf":    guest.ResolvConf,
		"agent.service":  agent.Unit,
	}, err
}

func prepareCloudImage(ctx context.Context, guest Guest, agentFile, dir string) error {
	if err := overlayCloudImage(ctx, guest.CloudImage, guest.DiskMiB, dir); err != nil {
		return err
	}
	seed, err := cloudSeed(guest)
	if err != nil {
		return err
	}
	volume, err := os.MkdirTemp(dir, "seed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(volume)
	for name, content := range seed {
		if err := os.WriteFile(filepath.Join(volume, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	if err := Copy(agentFile, filepath.Join(volume, "agent")); err != nil {
		return err
	}
	_, err = output(ctx, dir, "genisoimage", "-quiet", "-volid", "cidata", "-joliet", "-rock", "-output", Seed, volume)
	return err
}
