package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/harness/internal/wait"
)

// These are native times, which a slow lab stretches.
const (
	// timeToShow is how long a symptom without `within` may take to appear, and timeToGo how long to go.
	timeToShow = 90 * time.Second
	timeToGo   = 2 * time.Minute
	// moment is the shortest time that tells anything.
	moment = 3 * time.Second
)

// blur covers the whole seconds in which events are stamped and logs are asked for, so that no trace counts twice.
const blur = 1100 * time.Millisecond

// Watch follows the symptoms of a round from the fault to the recovery. What it learns of them while the lab is
// broken decides what their absence means later.
type Watch struct {
	symptoms []*symptom
	// Waiting, if set, hears of each look at a symptom that is slow to appear.
	Waiting func(*Miss)
}

// symptom is one check with all that is known of it.
type symptom struct {
	scenario.Check
	probe
	history
	spell
	// control is its last look in the control.
	control Sight
	// diagnosed is true when the remedy comes from a finding: a standing cause was seen, and not just the symptom.
	diagnosed bool
	// cursor is the time from which a trace is news.
	cursor time.Time
}

// history is how a symptom behaved while it was there.
type history struct {
	first, again Sight
	// shown and latest are the times of the first and the last look that held.
	shown, latest time.Time
	// onset is the time that it took to come, and gap its longest silence between two sightings.
	onset, gap time.Duration
	blamed     map[string]bool
	// lasting is true when it is known not to have gone by itself, and recurs when it was seen to come back unaided.
	lasting, recurs bool
	// ailing is how ill it kept its subject, where that illness explains it.
	ailing health
	// atStart is true when a process showed it after a start in the broken lab, and provoked when the install or
	// the operation brought it about. Doing the same again would show it again.
	atStart, provoked bool
}

// spell is what the looks have found since the lab was last changed.
type spell struct {
	last  Sight
	blind error
	// looked is when the last look began, and blindSince the first of the failed looks in a row.
	looked, blindSince time.Time
	// gaps counts the sightings that ended a measured silence.
	sightings, gaps int
	// quiet is how long, and clearLooks how often in a row, nothing spoke against its being gone.
	quiet      time.Duration
	clearLooks int
	// unbroken is true once the looks have followed each other closely enough to measure a gap.
	unbroken bool
	// learned is true when the history is that of other labs, and calmed once this one has been free of it.
	learned, calmed bool
}

// NewWatch has looked at nothing yet. Control has what Absent saw of each check, if it ran.
func NewWatch(checks []scenario.Check, control map[scenario.Check]Sight, diagnosed bool) *Watch {
	w := &Watch{}
	for _, check := range checks {
		w.symptoms = append(w.symptoms, &symptom{Check: check, probe: probeOf(check), control: control[check], diagnosed: diagnosed})
	}
	return w
}

// Join watches the symptoms of several rounds as one.
func Join(watches ...*Watch) *Watch {
	all := &Watch{}
	for _, w := range watches {
		all.symptoms = append(all.symptoms, w.symptoms...)
	}
	return all
}

// begin starts a new spell, in which traces count from since unless an earlier look has covered that time.
func (w *Watch) begin(since time.Time) {
	for _, s := range w.symptoms {
		if s.spell = (spell{}); s.cursor.IsZero() {
			s.cursor = since
		}
	}
}

func (s *symptom) limit(scene Scene) time.Duration {
	return s.Within.Or(scene.Cluster.Patience(timeToShow))
}

// next is what a rule wants after a look.
type next int

const (
	lookAgain next = iota
	// enough ends the looks at this symptom, and enoughOfAll the whole watch.
	enough
	enoughOfAll
)

// follow looks at each symptom at its own pace, and asks rule after each look. Rules never run side by side.
func (w *Watch) follow(ctx context.Context, scene Scene, rule func(*symptom) (next, error)) error {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	var (
		mu     sync.Mutex
		looks  sync.WaitGroup
		result error
	)
	step := func(s *symptom) (verdict next) {
		began := time.Now()
		sight, err := s.lookOnce(watching, scene)
		mu.Lock()
		defer mu.Unlock()
		if watching.Err() != nil {
			return enough
		}
		s.note(scene, began, sight, err)
		if verdict, result = rule(s); result != nil || verdict == enoughOfAll {
			stop()
		}
		return verdict
	}
	started := time.Now()
	for _, s := range w.symptoms {
		looks.Go(func() {
			// The pause grows with the wait, to leave the CPU to the lab.
			for pause := time.Duration(0); ; pause = min(max(time.Since(started)/30, 150*time.Millisecond), time.Second) {
				if s.nature() == trace {
					pause = max(pause, time.Until(s.cursor))
				}
				if wait.For(watching, pause) != nil || step(s) != lookAgain {
					return
				}
			}
		})
	}
	looks.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return result
}

func (s *symptom) lookOnce(ctx context.Context, scene Scene) (Sight, error) {
	limit := max(s.limit(scene), scene.Cluster.Patience(20*time.Second))
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the look timed out after %s", limit))
	defer cancel()
	scene.Since, scene.blamed = s.cursor, s.blamed
	sight, err := s.look(ctx, scene)
	if ctx.Err() != nil {
		return Sight{}, context.Cause(ctx)
	}
	return sight, err
}

// note takes in a look that began at the given time.
func (s *symptom) note(scene Scene, began time.Time, sight Sight, err error) {
	previous, wasBlind, wasHeld := s.looked, s.blind != nil, s.last.Holds
	if s.looked, s.blind = began, err; err != nil {
		if !wasBlind {
			s.blindSince = began
		}
		return
	}
	// Time in which no look worked is no quiet.
	if s.last = sight; s.clearLooks > 0 && !wasBlind {
		s.quiet += began.Sub(previous)
	}
	if s.clearLooks++; sight.Holds {
		if s.unbroken && !s.latest.IsZero() && (s.nature() == trace || !wasHeld) {
			s.gap, s.gaps = max(s.gap, began.Sub(s.latest)), s.gaps+1
		}
		s.sighted(scene, began)
	}
	s.unbroken = true
}

func (s *symptom) sighted(scene Scene, began time.Time) {
	if s.shown.IsZero() {
		s.first, s.shown = s.last, began
	}
	s.sightings++
	s.again, s.latest, s.cursor = s.last, began, time.Now().Add(blur)
	s.interrupt()
	for _, one := range s.last.subjects {
		if !one.shows {
			continue
		}
		if s.blamed == nil {
			s.blamed = map[string]bool{}
		}
		s.blamed[one.name] = true
		s.atStart = s.atStart || !one.afresh && one.started.After(scene.Since.Add(-2*blur))
	}
}

// interrupt starts the count of quiet again.
func (s *symptom) interrupt() { s.quiet, s.clearLooks = 0, 0 }

func (s *symptom) holds() bool { return s.blind == nil && s.last.Holds }

// stuck reports whether the subject is still in the illness that a trace told of, and has not tried since.
func (s *symptom) stuck() bool {
	return s.blind == nil && slices.ContainsFunc(s.last.subjects, func(one subject) bool { return one.explained && !one.afresh })
}

// there reports whether the last look found the failure, by the symptom or by its subject.
func (s *symptom) there() bool { return s.holds() || s.stuck() }

// hopeless reports whether the check has been unable to run for long enough to give up.
func (s *symptom) hopeless(scene Scene) bool {
	return errors.Is(s.blind, errNeverLooks) && s.looked.Sub(s.blindSince) >= scene.Cluster.Patience(moment)
}

// miss describes the last look, which did not find what was expected.
func (s *symptom) miss(expected string) *Miss {
	miss := &Miss{Expected: expected, Seen: s.last.Seen, Shown: s.there()}
	switch {
	case s.blind != nil:
		miss.Blind, miss.Seen = true, strings.TrimSpace(s.last.Seen+"\nthe last look failed: "+s.blind.Error())
	case s.stuck() && !s.holds():
		miss.Seen = "no new one, but its subject has not recovered: " + s.illest().seen
	}
	return miss
}

func (s *symptom) illest() (worst subject) {
	for index, one := range s.last.subjects {
		if index == 0 || one.health > worst.health {
			worst = one
		}
	}
	return worst
}

func (s *symptom) noSign() string { return "no sign that " + s.String() }
