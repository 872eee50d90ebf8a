package loop

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/wait"
	"github.com/unkind-lab/unkind/reports"
)

// watching is a --watch on fake labs that take a minute to start.
type watching struct {
	*Runner
	story story
	up    atomic.Int32
}

type counted struct {
	machines
	up *atomic.Int32
}

func (c counted) Delete(ctx context.Context) error {
	c.up.Add(-1)
	return c.machines.Delete(ctx)
}

func startWatching(t *testing.T, follows story) *watching {
	w := &watching{story: follows}
	w.Runner = &Runner{Options: Options{Cold: true}, Standby: NewStandby(t.Context()), standIn: func(b *lab.Blueprint) *bench {
		_ = wait.For(t.Context(), time.Minute)
		made := fakeBench(b, w.story)
		made.machines = counted{made.machines, &w.up}
		w.up.Add(1)
		return made
	}}
	t.Cleanup(func() {
		NewWithT(t).Expect(w.Standby.Close(false)).To(BeEmpty())
		NewWithT(t).Expect(w.up.Load()).To(BeZero())
	})
	return w
}

func (w *watching) save(ctx context.Context, t *testing.T, text, version string) Outcome {
	job := &Job{Request: Request{Scenario: parse(t, text)}, Provider: "kind", broken: fakeBlueprint()}
	job.broken.Kubernetes = version
	return w.Run(ctx, Try{Job: job}, unwatched{})
}

func TestASaveFindsAHealthyLabWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, w := NewWithT(t), startWatching(t, failsSteadily)
		first := w.save(t.Context(), t, refused, "v1")
		g.Expect(first.Phases[0].Seconds).To(BeNumerically(">=", 60))
		<-w.Standby.Ready()
		second := w.save(t.Context(), t, refused+remedyOf("mend"), "v1")
		g.Expect(second.Status).To(Equal(reports.Passed), second.Reason)
		g.Expect(second.Phases[0].Seconds).To(BeNumerically("<", 5))
		<-w.Standby.Ready()
		g.Expect(w.up.Load()).To(BeEquivalentTo(2), "the last run's lab, and a spare")

		other := w.save(t.Context(), t, refused, "v2")
		g.Expect(other.Phases[0].Seconds).To(BeNumerically(">=", 60), "another environment has no spare")
		<-w.Standby.Ready()
		g.Expect(w.up.Load()).To(BeEquivalentTo(2))
	})
}

func TestAnEditedCheckIsPutToTheControl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, w := NewWithT(t), startWatching(t, failsSteadily)
		g.Expect(w.save(t.Context(), t, refused, "v1").Status).To(Equal(reports.Passed))
		always := w.save(t.Context(), t, "symptoms: [{command: {run: status, output: '.*'}}]", "v1")
		g.Expect(always.Reason).To(HavePrefix("control: expected in the control"))
	})
}

func TestASaveDuringTheFirstStartKeepsThatLab(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, w := NewWithT(t), startWatching(t, failsSteadily)
		saved, cancel := context.WithTimeoutCause(t.Context(), 40*time.Second, errors.New("saved"))
		defer cancel()
		g.Expect(w.save(saved, t, refused, "v1").Reason).To(Equal("interrupted"))
		g.Expect(w.save(t.Context(), t, refused, "v1").Phases[0].Seconds).To(BeNumerically("<", 30))
	})
}

func TestASpareThatDiedIsMadeAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sleptUntil atomic.Pointer[time.Time]
		sleptUntil.Store(&time.Time{})
		g, w := NewWithT(t), startWatching(t, func(p past) moment {
			if p["boot"].Add(time.Hour).Before(*sleptUntil.Load()) {
				return moment{apiDown: true}
			}
			return failsSteadily(p)
		})
		w.save(t.Context(), t, refused, "v1")
		<-w.Standby.Ready()
		sleptUntil.Store(new(time.Now().Add(time.Second)))
		after := w.save(t.Context(), t, refused, "v1")
		g.Expect(after.Status).To(Equal(reports.Passed), after.Reason)
		g.Expect(after.Phases[0].Seconds).To(BeNumerically(">=", 60))
	})
}

// listener keeps each line of output, with the time at which it came.
type listener struct {
	unwatched
	lines map[string][]time.Time
}

func (l listener) Output(line string) { l.lines[line] = append(l.lines[line], time.Now()) }

func TestAWrongGuessShowsWhatIsSeenLongBeforeItFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, w, heard := NewWithT(t), startWatching(t, failsSteadily), listener{lines: map[string][]time.Time{}}
		guess := parse(t, "symptoms: [{command: {run: status, fails: true, output: timeout}}]")
		job := &Job{Request: Request{Scenario: guess}, Provider: "kind", broken: fakeBlueprint()}
		g.Expect(w.Run(t.Context(), Try{Job: job}, heard).Status).To(Equal(reports.Failed))
		g.Expect(heard.lines["seen so far: refused"]).To(HaveExactElements(BeTemporally("<", time.Now().Add(-80*time.Second))))
	})
}
