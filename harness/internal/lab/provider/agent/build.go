package agent

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/internal/gobuild"
)

//go:embed wire/wire.go guest/*_linux.go
var source embed.FS

const module = "github.com/unkind-lab/unkind/harness/internal/lab/provider/agent"

const (
	mainFile = "package main\n\nimport \"" + module + "/guest\"\n\nfunc main() { guest.Main() }\n"
	// multiplexer is at the version in go.mod.
	multiplexer = "github.com/hashicorp/yamux@v0.1.2"
)

// Path is where a VM keeps the agent.
const Path = "/usr/sbin/vm-agent"

// UnitName and Unit are the systemd service of the agent. What a command starts outlives the agent.
const (
	UnitName = "vm-agent.service"
	Unit     = `[Unit]
Description=Commands from the VM's host

[Service]
ExecStart=` + Path + `
Restart=always
RestartSec=1
StartLimitInterval=0
KillMode=process
OOMPolicy=continue
TasksMax=infinity

[Install]
WantedBy=multi-user.target
`
)

// Build returns the path of the agent, a static program.
func Build(ctx context.Context, cache *images.Cache) (string, error) {
	recipe := gobuild.Recipe{Package: ".", Requires: []string{multiplexer}, Files: map[string]string{"main.go": mainFile}}
	names, err := fs.Glob(source, "*/*.go")
	if err != nil {
		return "", err
	}
	for _, name := range names {
		content, err := source.ReadFile(name)
		if err != nil {
			return "", err
		}
		recipe.Files[name] = string(content)
	}
	dir, err := cache.Entry(ctx, "agent", []string{"the agent", fmt.Sprintf("%#v", recipe)}, func(dir string) error {
		return recipe.BuildAs(ctx, module, filepath.Join(dir, "agent"))
	})
	return filepath.Join(dir, "agent"), err
}
