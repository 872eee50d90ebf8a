package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/scenario"
)

// Absent wants a check not to hold in the control. What it names may be missing there, as the faults may make it.
func Absent(ctx context.Context, scene Scene, check scenario.Check) (Sight, error) {
	w := NewWatch([]scenario.Check{check}, nil, false)
	w.begin(scene.Since)
	s, quiet := w.symptoms[0], scene.Cluster.Patience(moment)
	// A pod of the install may still be settling, which is no symptom.
	end := time.Now().Add(check.Within.Or(scene.Cluster.Patience(20*time.Second)) + quiet)
	err := w.follow(ctx, scene, func(s *symptom) (next, error) {
		switch away := s.blind == nil && !s.holds(); {
		case errors.Is(s.blind, errNeverLooks):
			s.last = Sight{exit: notFound}
			return enough, nil
		case away && s.nature() == trace && s.looked.Sub(s.cursor) < quiet:
			return lookAgain, nil
		case away && s.clearLooks == 1 && check.Command != nil && check.Command.Output != "":
			return lookAgain, nil // a command that makes something may succeed only once, which later looks must know
		case away:
			return enough, nil
		case s.nature() == attempt || time.Now().After(end):
			return enough, s.miss(s.noSign())
		}
		return lookAgain, nil
	})
	return s.last, err
}

// Appear waits for each symptom to hold, and returns what they showed, up to the first that did not.
// Their onset counts from began.
func (w *Watch) Appear(ctx context.Context, scene Scene, began time.Time) (sights []Sight, err error) {
	w.begin(scene.Since)
	progressed := time.Now()
	err = w.follow(ctx, scene, func(s *symptom) (next, error) {
		if s.holds() {
			s.onset, progressed = max(s.looked.Sub(began), 0), time.Now()
			return enough, nil
		}
		// One symptom may follow from another, so its time runs once those before it have shown.
		earlier := w.symptoms[:slices.Index(w.symptoms, s)]
		waits := slices.ContainsFunc(earlier, func(other *symptom) bool { return other.shown.IsZero() })
		if s.nature() != attempt && !s.hopeless(scene) && (waits || time.Since(progressed) < s.limit(scene)) {
			if w.Waiting != nil && !waits && time.Since(progressed) >= scene.Cluster.Patience(moment) {
				w.Waiting(s.miss(s.String()))
			}
			return lookAgain, nil
		}
		miss := s.miss(s.String())
		if miss.Shown = false; s.blind == nil && s.last.missing != "" {
			miss.Blind, miss.Seen = true, s.last.missing
		}
		if s.nature() != attempt && scene.Install.Failed() {
			miss.Seen += "\nthe install failed: " + scene.Install.Ending()
		}
		return enough, miss
	})
	for _, s := range w.symptoms {
		if s.shown.IsZero() {
			break
		}
		sights = append(sights, s.first)
		if err == nil && s.nature() != attempt && (scene.Install.Failed() || scene.Operation != nil) {
			s.provoked = s.followsAttempt(ctx, scene)
		}
	}
	return sights, err
}

// followsAttempt reports whether the symptom came no earlier than the install or the operation.
func (s *symptom) followsAttempt(ctx context.Context, scene Scene) bool {
	if s.nature() != trace {
		return true
	}
	again := *s
	again.cursor = scene.Attempted
	sight, err := again.lookOnce(ctx, scene)
	return err == nil && sight.Holds
}

// Study learns, just before a fix, how each symptom behaves when nothing is done. It is over at once where the state
// of a subject can decide later, and otherwise waits for the symptom to show again.
func (w *Watch) Study(ctx context.Context, scene Scene) error {
	least := scene.Cluster.Patience(moment)
	if !slices.ContainsFunc(w.symptoms, func(s *symptom) bool { return !s.diagnosed && s.nature() != attempt }) {
		least = 0
	}
	err := w.study(ctx, scene, least, func(s *symptom) time.Duration { return s.limit(scene) })
	for _, s := range w.symptoms {
		if err == nil && s.nature() == state && !s.lasting && !s.provoked {
			miss := s.miss("the symptom to last until the remedy: " + s.String())
			miss.Seen = fmt.Sprintf("it went by itself, and stayed away for %s\n%s", s.limit(scene), miss.Seen)
			err = miss
		}
	}
	return err
}

// Outlast learns whether each symptom outlasts the time that StayAway gives a lab to settle.
func (w *Watch) Outlast(ctx context.Context, scene Scene, settling time.Duration) error {
	var least time.Duration
	for _, s := range w.symptoms {
		if s.diagnosed = false; s.nature() != attempt {
			least = max(least, s.Within.Or(settling))
		}
	}
	return w.study(ctx, scene, least, func(*symptom) time.Duration { return least + scene.Cluster.Patience(10*time.Second) })
}

func (w *Watch) study(ctx context.Context, scene Scene, least time.Duration, most func(*symptom) time.Duration) error {
	w.begin(scene.Since)
	started := time.Now()
	open := func(s *symptom) bool { return !s.lasting && time.Since(started) < most(s) }
	for _, s := range w.symptoms {
		s.lasting = s.nature() == attempt || s.nature() == state && s.diagnosed
	}
	if !slices.ContainsFunc(w.symptoms, open) && least == 0 {
		return nil
	}
	// Every symptom is looked at until the end, since one look may provoke what another finds.
	return w.follow(ctx, scene, func(s *symptom) (next, error) {
		if s.blind == nil && s.nature() != attempt {
			s.ailing = well
			for _, one := range s.last.subjects {
				if one.explained {
					s.ailing = max(s.ailing, one.health)
				}
			}
			s.recurs = s.gaps > 0 && s.latest.Sub(started) >= least
			s.lasting = s.recurs || s.nature() == state && (s.holds() || s.diagnosed) || s.nature() == trace && s.ailing != well
		}
		switch {
		case time.Since(started) >= least && !slices.ContainsFunc(w.symptoms, open):
			return enoughOfAll, nil
		case s.nature() == attempt:
			return enough, nil
		}
		return lookAgain, nil
	})
}
