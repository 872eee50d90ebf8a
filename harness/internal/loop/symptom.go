package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/lab/check"
	"github.com/unkind-lab/unkind/harness/internal/lab/install"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/internal/progress"
	"github.com/unkind-lab/unkind/internal/redact"
	"github.com/unkind-lab/unkind/reports"
)

// breakLab makes the faults: in the control itself where that is possible, or else in a new lab.
func (t *trial) breakLab(ctx context.Context) (err error) {
	if t.bench == nil {
		t.startEarly(ctx)
		if t.bench, err = t.takeEarly(); err != nil {
			return broke(err)
		}
	}
	if t.bench.Install == nil {
		if err := t.forgetEarlierUse(ctx); err != nil {
			return err
		}
		if err := t.bench.apply(ctx, t.Scenario.Faults, scenario.BeforeInstall); err != nil {
			return err
		}
	}
	t.bench.Pace = t.baseline.attempts
	return t.proceed(ctx)
}

// installsAnew reports whether the install itself is under test, so that no checkpoint will do.
func (t *trial) installsAnew() bool {
	return hasFaults(t.Scenario, scenario.BeforeInstall) || len(t.Candidates) > 0 ||
		t.twin != nil && t.twin.blueprint.Key() != t.broken.Key()
}

func (t *trial) unbrokenKey() string {
	return fmt.Sprint("unbroken ", t.installsAnew(), t.broken.Key())
}

// unbroken starts the lab to be broken, and takes it as far as it is like the control.
func (t *trial) unbroken(ctx context.Context) (*bench, error) {
	build := func(ctx context.Context) (made examined) {
		if t.installsAnew() {
			made.bench, made.unwell = t.runner.fresh(ctx, t.broken, nil, t.Scenario.Name, t.LabName)
		} else {
			made.bench, made.unwell = t.runner.installed(ctx, t.broken, t.Scenario.Name, t.LabName)
		}
		return made
	}
	standby := t.runner.Standby
	if standby == nil {
		made := build(ctx)
		return made.bench, made.unwell
	}
	made := standby.await(ctx, t.unbrokenKey(), build)
	if made.bench == nil {
		return nil, made.unwell
	}
	return standby.take(t.unbrokenKey(), build, t.broken), made.unwell
}

// startEarly begins on the lab to be broken, unless that has been done.
func (t *trial) startEarly(ctx context.Context) {
	if t.early == nil {
		t.early = sync.OnceValues(func() (*bench, error) { return t.unbroken(ctx) })
		go t.early() //nolint:errcheck // takeEarly gets the same result
	}
}

func (t *trial) takeEarly() (*bench, error) {
	defer func() { t.early = nil }()
	return t.early()
}

// broke turns a missed check into an error, where it shows a bad lab and not a wrong scenario.
func broke(err error) error {
	if miss := new(*check.Miss); errors.As(err, miss) {
		return errors.New("the lab was not healthy before the faults: " + (*miss).Seen)
	}
	return err
}

func hasFaults(s *scenario.Scenario, when string) bool {
	return len(scenario.At(s.Faults, when)) > 0
}

// proceed does whatever has not yet succeeded: the install, the faults that wait for it, and the operation.
func (t *trial) proceed(ctx context.Context) error {
	b := t.bench
	b.Since, b.brokenAt = time.Now(), time.Now()
	if b.Install == nil || b.Install.Failed() {
		if err := t.install(ctx); err != nil || b.Install.Failed() {
			return err
		}
	}
	if !b.faulted {
		b.faulted = true
		if err := b.apply(ctx, t.Scenario.Faults, scenario.AfterInstall); err != nil {
			return err
		}
	}
	return t.operate(ctx)
}

func (t *trial) install(ctx context.Context) error {
	b := t.bench
	err := b.install(ctx, t.stalls().install)
	if b.brokenAt = time.Now(); err != nil || b.Install.Failed() {
		return err
	}
	if err := b.apply(ctx, b.blueprint.Setup, scenario.AfterInstall); err != nil {
		return err
	}
	// The control got its faults once it had settled, and so must this lab. If it never settles,
	// an earlier fault or the environment is at work, which the symptoms will show.
	if hasFaults(t.Scenario, scenario.AfterInstall) && !b.faulted || t.Scenario.Operation != nil {
		settling, cancel := context.WithTimeout(ctx, b.Cluster.Patience(45*time.Second))
		defer cancel()
		if b.healthy(settling) == nil {
			b.Since = time.Now()
		}
		b.brokenAt = time.Now()
	}
	return nil
}

func (t *trial) operate(ctx context.Context) error {
	b, operating := t.bench, time.Now()
	err := b.operate(ctx, t.Scenario.Operation, t.stalls().operation)
	b.brokenAt = b.brokenAt.Add(time.Since(operating))
	return err
}

// stalls are the reasons to stop an install and an operation before their time-outs.
type stalls struct{ install, operation []install.Stall }

func (t *trial) stalls() (all stalls) {
	b := t.bench
	for round := t.round; round != nil && !t.runner.Patient; round = round.Then {
		for _, symptom := range round.Symptoms {
			if symptom.Install != nil && symptom.Install.Stalls != "" {
				all.install = append(all.install, b.Stall(symptom.Install.Stalls, b.Pace.Install))
			}
			if symptom.Operation != nil && symptom.Operation.Stalls != "" {
				all.operation = append(all.operation, b.Stall(symptom.Operation.Stalls, b.Pace.Operation))
			}
		}
	}
	return all
}

// newWatch begins to follow the symptoms of the present round.
func (t *trial) newWatch() *check.Watch {
	t.watches = append(t.watches, check.NewWatch(t.round.Symptoms, t.baseline.sights, t.round.Remedy.Auto))
	return t.watch()
}

func (t *trial) watch() *check.Watch { return t.watches[len(t.watches)-1] }

func (t *trial) showsSymptoms(ctx context.Context) error {
	sights, err := t.awaitSymptoms(ctx)
	for index, sight := range sights {
		t.result.Symptoms = append(t.result.Symptoms,
			reports.Symptom{Check: check.Describe(t.round.Symptoms[index]), Output: redact.Text(sight.Seen)})
	}
	if t.symptomatic = err == nil; err != nil || len(t.Candidates) == 0 {
		return err
	}
	progress.Step(ctx, "watching whether the symptoms last")
	if err := t.watch().Outlast(ctx, t.bench.Scene, t.bench.settling()); err != nil {
		return err
	}
	return t.candidatesRan(ctx)
}

func (t *trial) awaitSymptoms(ctx context.Context) ([]check.Sight, error) {
	progress.Step(ctx, "waiting until %s", check.Describe(t.round.Symptoms[0]))
	began := t.bench.brokenAt
	if t.round.Remedy.Auto && t.Goal != Symptom { // the finding will show that the cause stands, however long it took to make
		began = time.Now()
	}
	watch := t.newWatch()
	if t.runner.Standby != nil || t.On != nil {
		watch.Waiting = showSights(ctx)
	}
	return watch.Appear(ctx, t.bench.Scene, began)
}

// showSights tells a user who is guessing at a check what it sees, so that they need not wait for it to fail.
func showSights(ctx context.Context) func(*check.Miss) {
	var last check.Miss
	var shown time.Time
	return func(miss *check.Miss) {
		if miss.Expected == last.Expected && (miss.Seen == last.Seen || time.Since(shown) < 15*time.Second) {
			return
		}
		last, shown = *miss, time.Now()
		for line := range strings.SplitSeq(redact.Text("seen so far: "+miss.Seen), "\n") {
			progress.Output(ctx, line)
		}
	}
}

func (t *trial) staysHealthy(ctx context.Context) error { return check.Healthy(ctx, t.bench.Scene) }
