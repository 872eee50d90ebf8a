// Package reports holds the result types, and writes them for terminals, JSON, JUnit, Markdown and HTML.
package reports

import "time"

// ResultsSchema names the format of results.json.
const ResultsSchema = "unkind.results/v1"

// Results is everything that one command ran.
type Results struct {
	Schema string `json:"schema"`
	// Unkind is the version that wrote the results.
	Unkind    string     `json:"unkind,omitempty"`
	Started   time.Time  `json:"started,omitzero"`
	Seconds   float64    `json:"seconds"`
	Scenarios []Scenario `json:"scenarios"`
	// Shards has an entry for each command whose results these are. The first release wrote none.
	Shards []Shard `json:"shards,omitempty"`
	// Merged results are held to have every shard of their run.
	Merged bool `json:"merged,omitempty"`
}

// Status is how a scenario or a phase ended.
type Status string

// Failed means that an assertion did not hold, and Error that the lab broke, so that nothing was learned.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Error   Status = "error"
	Skipped Status = "skipped"
)

// Verdict is what `verify` concludes.
type Verdict string

// The verdicts.
const (
	Fixed         Verdict = "fixed"
	NotFixed      Verdict = "not-fixed"
	NotReproduced Verdict = "not-reproduced"
)

// Scenario is one run of one scenario on one Kubernetes version.
type Scenario struct {
	Name       string   `json:"name"`
	Summary    string   `json:"summary,omitempty"`
	Source     string   `json:"source,omitempty"`
	Tags       []string `json:"tags"`
	Status     Status   `json:"status"`
	Reason     string   `json:"reason"`
	Provider   string   `json:"provider"`
	Kubernetes string   `json:"kubernetes,omitempty"`
	Fidelity   string   `json:"fidelity"`
	Differs    string   `json:"differs,omitempty"`
	// Attempt counts from 1 under --repeat.
	Attempt  int       `json:"attempt,omitempty"`
	Seconds  float64   `json:"seconds"`
	Findings []Finding `json:"findings"`
	Phases   []Phase   `json:"phases"`
	Symptoms []Symptom `json:"symptoms"`
	// Absent are the symptoms that a fixed lab did not show.
	Absent []Symptom `json:"absent,omitempty"`
	// Placebo is set when the remedy did nothing on purpose, and says how the recovery then failed.
	Placebo string `json:"placebo,omitempty"`
	Nodes   []Node `json:"nodes"`
	// Changes are what the remedy did.
	Changes []Change `json:"changes"`
	// Parts are the programs that the lab was made of.
	Parts []Part `json:"parts"`
	// Preflight is "caught", "warned" or "missed": whether kubeadm's preflight noticed the fault.
	Preflight string    `json:"preflight,omitempty"`
	Detector  *Detector `json:"detector,omitempty"`
	// Egress is true when --allow-egress opened the lab's seal.
	Egress bool `json:"egress,omitempty"`
	// Unanswered are the requests to mirrored hosts that the gateway refused.
	Unanswered []Request `json:"unanswered,omitempty"`
	// NoControl is true for a run on a lab that was already up. Its status is that of its checks, and no verdict.
	NoControl bool `json:"noControl,omitempty"`
	// Warm is true when the lab started from a checkpoint.
	Warm bool `json:"warm,omitempty"`
	// Evidence is the scenario's folder, relative to the results.
	Evidence string `json:"evidence,omitempty"`
	// Lab names the lab when it was kept.
	Lab   string `json:"lab,omitempty"`
	Rerun string `json:"rerun,omitempty"`
	// File and Line point at the part of the scenario that failed, or else at its name.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`

	// Verdict, Case, Before and After are set by `verify`.
	Verdict Verdict `json:"verdict,omitempty"`
	Case    string  `json:"case,omitempty"`
	Before  *Side   `json:"before,omitempty"`
	After   *Side   `json:"after,omitempty"`
}

// Phase is one of control, break, symptom, detect, remedy and recovery. A further round repeats the last four.
type Phase struct {
	Name    string  `json:"name"`
	Status  Status  `json:"status"`
	Seconds float64 `json:"seconds"`
	// Expected and Seen explain a phase that did not pass.
	Expected string `json:"expected,omitempty"`
	Seen     string `json:"seen,omitempty"`
}

// Symptom is a check and the real output with which it held.
type Symptom struct {
	Check  string `json:"check"`
	Output string `json:"output"`
	// Gone says why its absence counted.
	Gone string `json:"gone,omitempty"`
}

// Node is one machine of the lab. The role "gateway" is the lab's outside world.
type Node struct {
	Name      string   `json:"name"`
	Role      string   `json:"role"`
	Addresses []string `json:"addresses"`
	// Faults describe what was done to it.
	Faults []string `json:"faults"`
}

// Change is one applied step of a remedy: a unified diff for a file, or a command.
type Change struct {
	Node    string `json:"node"`
	Summary string `json:"summary"`
	Diff    string `json:"diff,omitempty"`
	Command string `json:"command,omitempty"`
}

// Part is a program or file in a lab, as it really is.
type Part struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Commit  string `json:"commit,omitempty"`
	SHA256  string `json:"sha256"`
	// Origin says where it came from, such as "conda-forge" or a checkout's path.
	Origin string `json:"origin"`
	// Differs says how it differs from what upstream ships.
	Differs string `json:"differs,omitempty"`
	// Used is the evidence that a candidate of `verify` really ran.
	Used string `json:"used,omitempty"`
}

// Detector is the score of an outside checker: "caught", "missed" or "false-alarm".
type Detector struct {
	Command       string `json:"command"`
	Score         string `json:"score"`
	BrokenOutput  string `json:"brokenOutput"`
	ControlOutput string `json:"controlOutput"`
}

// Side is one half of a verification.
type Side struct {
	Artifacts []Part `json:"artifacts"`
	Runs      int    `json:"runs"`
	// Symptomatic counts the runs that showed the symptom, and Healthy those that were fixed.
	Symptomatic int `json:"symptomatic"`
	Healthy     int `json:"healthy"`
	// Seen is the last thing that was observed.
	Seen string `json:"seen,omitempty"`
	// Gate is what judged the runs after the change, and Gated counts those that came that far.
	Gate  Gate `json:"gate,omitempty"`
	Gated int  `json:"gated,omitempty"`
	// Parts are the programs that this side's lab was made of.
	Parts []Part `json:"parts,omitempty"`
}

// Gate is what judges a lab that shows no symptom.
type Gate string

// NoGate is for runs that all ended before one.
const (
	HealthGate Gate = "health"
	FixedWhen  Gate = "fixedWhen"
	NoGate     Gate = "none"
)

// Request is an address, or a host, that a lab asked for in vain.
type Request struct {
	URL string `json:"url"`
	Why string `json:"why"`
}
