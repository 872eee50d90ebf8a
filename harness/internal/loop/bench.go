package loop

import (
	"context"
	"fmt"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/diagnosis/evidence"
	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/lab/check"
	"github.com/unkind-lab/unkind/harness/internal/lab/fault"
	"github.com/unkind-lab/unkind/harness/internal/lab/install"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/internal/progress"
	"github.com/unkind-lab/unkind/reports"
)

// machines is what the rules of the loop need of a lab, besides its cluster.
type machines interface {
	Called() string
	Install(ctx context.Context, stalls []install.Stall) (*install.Attempt, error)
	Unhurry(ctx context.Context) error
	Target(ctx context.Context) evidence.Target
	Unanswered(ctx context.Context) ([]reports.Request, error)
	Delete(ctx context.Context) error
}

// bench is a lab with what has happened to it so far.
type bench struct {
	lab *lab.Lab
	// machines is lab, in all but the tests of the rules.
	machines  machines
	blueprint *lab.Blueprint
	check.Scene
	// footprint is the nodes' state before the latest install.
	footprint install.Footprint
	// warm is true when the lab started from a checkpoint.
	warm bool
	// settled is true once the lab has passed the health gate.
	settled bool
	// faulted is true once the after-install faults are in.
	faulted bool
	// brokenAt is the time from which the onset of a symptom counts. Installs and operations are no part of it.
	brokenAt time.Time
}

func newBench(l *lab.Lab, b *lab.Blueprint) *bench {
	return &bench{lab: l, machines: l, blueprint: b, Scene: check.Scene{Cluster: l.Cluster, Since: time.Now()}}
}

// fresh starts a lab that is ready for the install. Next is the checkpoint that it will be saved in, if any.
func (r *Runner) fresh(ctx context.Context, b *lab.Blueprint, next *lab.Checkpoint, scenarioName, labName string) (*bench, error) {
	var fresh *bench
	if r.standIn != nil {
		fresh = r.standIn(b)
	} else {
		l, err := r.Labs.Create(ctx, b, next, scenarioName, labName)
		if err != nil {
			return nil, err
		}
		fresh = newBench(l, b)
	}
	return fresh, fresh.apply(ctx, b.Setup, scenario.BeforeInstall)
}

// reset takes back the latest install.
func (b *bench) reset(ctx context.Context) error {
	if b.Install == nil {
		return nil
	}
	progress.Step(ctx, "resetting what the last install did")
	if err := install.Reset(ctx, b.Cluster, b.footprint); err != nil {
		return err
	}
	b.Attempts, b.settled = check.Attempts{}, false
	return nil
}

// install runs the installer, after taking back an earlier attempt.
func (b *bench) install(ctx context.Context, stalls []install.Stall) (err error) {
	if err := b.reset(ctx); err != nil {
		return err
	}
	if b.footprint, err = install.TakeFootprint(ctx, b.Cluster); err != nil {
		return err
	}
	b.Attempted = time.Now()
	b.Install, err = b.machines.Install(ctx, stalls)
	return err
}

// healthy is the health gate.
func (b *bench) healthy(ctx context.Context) error {
	if err := check.Healthy(ctx, b.Scene); err != nil {
		return err
	}
	b.settled = true
	return b.machines.Unhurry(ctx)
}

func (b *bench) operate(ctx context.Context, operation *scenario.Operation, stalls []install.Stall) (err error) {
	if operation == nil || b.Install.Failed() {
		return nil
	}
	progress.Step(ctx, "running the operation on %s", operation.Node)
	b.Attempted = time.Now()
	b.Operation, err = install.Operate(ctx, b.Cluster, *operation, stalls)
	return err
}

// apply makes the faults of one moment, in order.
func (b *bench) apply(ctx context.Context, faults []scenario.Fault, when string) error {
	return b.applyAll(ctx, scenario.At(faults, when))
}

func (b *bench) applyAll(ctx context.Context, faults []scenario.Fault) error {
	for _, wanted := range faults {
		if err := b.act(ctx, wanted.Action); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) act(ctx context.Context, action scenario.Action) error {
	for _, one := range action.PerNode() {
		progress.Step(ctx, "on %s: %s", one.Node, fault.Describe(one))
		if err := fault.Apply(ctx, b.Cluster, one); err != nil {
			return fmt.Errorf("%s: %w", fault.Describe(one), err)
		}
	}
	return nil
}
