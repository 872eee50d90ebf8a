// Package scenarios is the catalogue: one YAML file per scenario, and the files that they hand to nodes.
package scenarios

import "embed"

// FS holds NAME.yaml for each scenario, their files under files/, in durations.json the seconds
// that each takes, from which runs are ordered and sharded, and in builds.json what each has passed on.
//
//go:embed *.yaml durations.json builds.json files
var FS embed.FS
