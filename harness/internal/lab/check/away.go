package check

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Candidate is a lab with a fix built in and the faults in place, with the terms on which it is judged.
type Candidate struct {
	// Began is when the faults were in. Settling is how long after that a symptom may be a part of starting up.
	Began    time.Time
	Settling time.Duration
	// FailsEarly is true when the scenario says what a fix looks like, which may leave a subject unmade.
	FailsEarly bool
}

// Learn takes over what other runs, without the fix, showed of the same checks.
func (w *Watch) Learn(before []*Watch) {
	for index, s := range w.symptoms {
		s.lasting, s.ailing, s.blamed = len(before) > 0, blocked, map[string]bool{}
		for _, other := range before {
			known := other.symptoms[index]
			s.first, s.shown = known.first, known.shown
			s.onset, s.gap = max(s.onset, known.onset), max(s.gap, known.gap)
			s.lasting, s.ailing = s.lasting && known.lasting, min(s.ailing, known.ailing)
			maps.Copy(s.blamed, known.blamed)
		}
	}
}

// StayAway wants no symptom, for as long as each could take to show, and says why each counts as absent.
// Called again, it takes a further look.
func (w *Watch) StayAway(ctx context.Context, scene Scene, candidate Candidate) ([]string, error) {
	if w.symptoms[0].cursor.IsZero() {
		w.begin(scene.Since)
		for _, s := range w.symptoms {
			s.learned = !s.shown.IsZero()
		}
	}
	started := time.Now()
	return w.untilEarned(ctx, scene, func(s *symptom) (string, error) {
		settling := s.looked.Sub(candidate.Began) < s.Within.Or(candidate.Settling)
		if s.there() && (!settling || !s.mayBeSettling()) {
			return "", s.miss(s.noSign())
		}
		if doubt := w.objection(s, false, candidate.FailsEarly && s.learned); doubt != nil {
			if s.hopeless(scene) || s.nature() == attempt || s.looked.Sub(started) >= s.limit(scene) {
				return "", doubt
			}
			return "", nil
		}
		if s.nature() == attempt {
			return "it went otherwise: " + firstLine(s.last.Seen), nil
		}
		s.calmed = s.calmed || s.quiet >= scene.Cluster.Patience(moment)
		return s.after(s.timeToProve(scene)), nil
	})
}

// mayBeSettling reports whether a sighting could be a lab's starting up, and not the failure.
func (s *symptom) mayBeSettling() bool {
	switch {
	case s.calmed || s.nature() == attempt:
		return false
	case s.learned: // if it passed by itself without the fix, its passing here is no difference
		return s.lasting
	case s.nature() == trace: // only a subject's recovery can take a trace back
		lasts := func(one subject) bool { return one.shows && !one.passing }
		return len(s.last.subjects) > 0 && !slices.ContainsFunc(s.last.subjects, lasts)
	}
	return true
}

// timeToProve is short only for a subject that could not start and now has. Any other symptom may just come later.
func (s *symptom) timeToProve(scene Scene) (window time.Duration, reason string) {
	least := scene.Cluster.Patience(moment)
	if window = max(least, s.onset*3/2); s.learned && s.lasting && s.ailing == blocked && len(s.last.subjects) > 0 {
		return window, s.subjectNames() + " is well"
	}
	return max(window, 2*s.gap+least, s.limit(scene)), "it had as long as a symptom gets to show"
}
