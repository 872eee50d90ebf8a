package loop

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/lab/check"
	"github.com/unkind-lab/unkind/harness/internal/lab/fault"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/internal/progress"
	"github.com/unkind-lab/unkind/reports"
)

// Watcher follows one run of a job.
type Watcher interface {
	progress.Watcher
	Phase(name string)
}

// Try is one run of a job.
type Try struct {
	*Job
	// Attempt counts from 1 among repeats, and is 0 for a single run.
	Attempt int
	// Before holds what the runs without a fix learned of the symptoms.
	Before []*check.Watch
	// Hold leaves the lab running if the try passes, for the caller to take down or keep.
	Hold bool
}

// Outcome is a result, with what a verdict needs besides.
type Outcome struct {
	reports.Scenario
	// Symptomatic is true when the symptom showed, and Watch is then what was learned of it.
	Symptomatic bool
	Watch       *check.Watch
	// Gate is what judged the lab once no symptom had shown.
	Gate reports.Gate
	// Ran has, by name, the evidence that a candidate was used.
	Ran map[string]string
	// Held is the running lab of a try with Hold.
	Held *lab.Lab
}

// trial is the state of a try.
type trial struct {
	Try
	runner  *Runner
	watcher Watcher
	result  reports.Scenario
	folder  *folder

	baseline baseline
	bench    *bench
	// early is the lab to be broken, while it boots beside the control.
	early  func() (*bench, error)
	round  *scenario.Round
	survey survey
	// rounds counts the surveys of the broken lab that were saved.
	rounds int

	// watches follow the symptoms of each round so far, in the present lab.
	watches []*check.Watch
	// remedied is when the latest remedy began.
	remedied time.Time

	symptomatic bool
	gate        reports.Gate
	ran         map[string]string
	troubles    error
}

// Run runs a job once.
func (r *Runner) Run(ctx context.Context, try Try, watcher Watcher) Outcome {
	started := time.Now()
	t := &trial{Try: try, runner: r, watcher: watcher, result: r.blank(try), round: &try.Scenario.Round}
	t.gate, t.ran = reports.NoGate, map[string]string{}
	var held *lab.Lab
	switch {
	case try.skip != nil:
		t.result.Status, t.result.Reason = reports.Skipped, try.skip.Error()
	case ctx.Err() != nil:
		t.result.Status, t.result.Reason = reports.Error, "interrupted"
	case try.unbuilt != nil:
		t.result.Status, t.result.Reason = reports.Error, try.unbuilt.Error()
	default:
		ctx = progress.With(ctx, watcher)
		t.folder = newFolder(r.Out, try)
		t.run(ctx)
		held = t.finish(ctx)
	}
	t.result.Seconds = seconds(started)
	outcome := Outcome{Scenario: t.result, Symptomatic: t.symptomatic, Gate: t.gate, Ran: t.ran, Held: held}
	if t.symptomatic && len(t.watches) > 0 {
		outcome.Watch = t.watches[0]
	}
	return outcome
}

// finish saves the evidence before the lab goes, however the run ended.
func (t *trial) finish(ctx context.Context) (held *lab.Lab) {
	passed := t.result.Status == reports.Passed
	if t.early != nil {
		if unused, _ := t.takeEarly(); unused != nil {
			t.complain(unused.machines.Delete(ctx))
		}
	}
	t.noteUnanswered(ctx)
	if b := t.bench; b != nil {
		t.result.Warm = b.warm
		t.noteRetags(ctx)
		t.saveLastEvidence(ctx)
		switch {
		case t.runner.Standby != nil:
			t.result.Lab = b.machines.Called()
			t.runner.Standby.hold(b)
		case ctx.Err() == nil && t.Hold && passed:
			held = b.lab
			t.complain(b.remember())
		case ctx.Err() == nil && t.runner.Keep, t.On != nil:
			t.result.Lab = b.machines.Called()
			t.complain(b.keep())
		default:
			progress.Step(ctx, "taking the lab down")
			t.complain(b.machines.Delete(ctx))
		}
	}
	t.result.Evidence = t.folder.name
	if t.complain(t.folder.err); t.troubles != nil && passed {
		t.result.Status, t.result.Reason = reports.Error, t.troubles.Error()
	} else if t.troubles != nil {
		t.result.Reason += "\nalso: " + t.troubles.Error()
	}
	return held
}

// noteUnanswered names the downloads that the control or the broken lab was refused.
func (t *trial) noteUnanswered(ctx context.Context) {
	all := slices.Clone(t.baseline.unanswered)
	if t.bench != nil && ctx.Err() == nil {
		later, _ := t.bench.machines.Unanswered(ctx) // the fault may be that the gateway is down
		all = append(all, later...)
	}
	slices.SortStableFunc(all, func(a, b reports.Request) int { return strings.Compare(a.URL, b.URL) })
	t.result.Unanswered = slices.Compact(all)
}

func (t *trial) saveLastEvidence(ctx context.Context) {
	b := t.bench
	t.folder.saveAttempt("install.log", b.Install)
	t.folder.saveAttempt("operation.log", b.Operation)
	if t.runner.Out == "" || ctx.Err() != nil {
		return
	}
	for _, host := range b.Cluster.Hosts {
		if console, has := host.Node.(provider.Console); has && t.Provider != "kind" {
			if text, err := console.Console(ctx); err == nil {
				t.folder.saveText("console-"+host.Name+".log", string(text))
			}
		}
	}
	switch last := t.result.Phases[len(t.result.Phases)-1]; {
	case last.Name == "control" || last.Name == "detect" || last.Status == reports.Passed && t.rounds > 0:
	case t.rounds == 0:
		t.survey, _ = b.collect(ctx) // a lab that gives no evidence has already failed its phase
		t.saveSurvey()
	default:
		after, _ := b.collect(ctx)
		t.folder.saveBundle("after-remedy", after.bundle)
	}
}

// complain notes a trouble of the harness's own, which turns a pass into an error.
func (t *trial) complain(err error) { t.troubles = errors.Join(t.troubles, err) }

// blank is a result with all that is known before the run.
func (r *Runner) blank(try Try) reports.Scenario {
	s := try.Scenario
	result := reports.Scenario{
		Name: s.Name, Summary: s.Summary, Source: s.Source, Tags: s.Tags, Provider: try.Provider, Kubernetes: try.Kubernetes,
		Fidelity: s.Fidelity, Differs: s.Differs, Attempt: try.Attempt, Egress: r.AllowEgress, File: s.Origin.File, Line: s.Origin.Line,
	}
	// A lab that is up may have been made of other parts.
	if result.NoControl = try.On != nil; try.broken != nil && try.On == nil {
		result.Parts = try.broken.Parts
	}
	family := provider.Family(s.Environment.IPFamily)
	add := func(name, role string, addresses []netip.Prefix) {
		machine := reports.Node{Name: name, Role: role}
		for _, address := range addresses {
			machine.Addresses = append(machine.Addresses, address.Addr().String())
		}
		for _, made := range s.Faults {
			if slices.Contains(made.Targets(), name) {
				machine.Faults = append(machine.Faults, fault.Describe(made.Action))
			}
		}
		result.Nodes = append(result.Nodes, machine)
	}
	for index, wanted := range s.Environment.Nodes {
		add(wanted.Name, wanted.Role, family.Node(index))
	}
	add(scenario.Gateway, scenario.Gateway, family.Router())
	return result
}
