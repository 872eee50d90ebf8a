package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/lab/check"
	"github.com/unkind-lab/unkind/harness/internal/lab/install"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/reports"
)

// baseline is what a lab without the faults showed.
type baseline struct {
	attempts check.Attempts
	survey   survey
	// preflight holds the complaints of kubeadm's preflight, during the install and after it.
	preflight []string
	checker   *alarm
	// unanswered are the downloads that its mirror refused.
	unanswered []reports.Request
	// sights has the last look at each symptom.
	sights map[scenario.Check]check.Sight
}

// examined is a lab without the faults.
type examined struct {
	// bench is nil if it never started.
	bench *bench
	baseline
	// unwell says why it did not get through the health gate, or gave no evidence.
	unwell error
}

func (r *Runner) examine(ctx context.Context, blueprint *lab.Blueprint, s *scenario.Scenario, labName string) examined {
	seen := baseline{sights: map[scenario.Check]check.Sight{}}
	b, err := r.installed(ctx, blueprint, s.Name, labName)
	if operation := s.OperationOfControl(); err == nil && operation != nil {
		if err = b.operate(ctx, operation, nil); err == nil {
			err = check.Healthy(ctx, b.Scene)
		}
	}
	if b != nil && ctx.Err() == nil {
		b.Since, seen.attempts = time.Now(), b.Attempts
		if err == nil {
			err = r.measure(ctx, b, &seen)
		} else {
			seen.survey, _ = b.collect(ctx) // to show why it is unwell
		}
		var unasked error
		seen.unanswered, unasked = b.machines.Unanswered(ctx)
		err = cmp.Or(err, unasked)
	}
	return examined{b, seen, err}
}

func (r *Runner) measure(ctx context.Context, b *bench, seen *baseline) (err error) {
	var preflight sync.WaitGroup
	defer preflight.Wait()
	preflight.Go(func() { seen.preflight = append(b.complaints(), install.Preflight(ctx, b.Cluster)...) })
	if seen.survey, err = b.collect(ctx); err == nil && len(seen.survey.confident()) > 0 {
		seen.survey, err = b.settle(ctx, seen.survey)
	}
	if err != nil {
		return err
	}
	seen.checker, err = r.runChecker(ctx, b, seen.survey)
	return err
}

// absences holds, by the text of their checks, the looks at symptoms that an environment was shown not to have.
type absences map[string]check.Sight

// judge wants the lab healthy, with none of a scenario's symptoms and no finding. It looks for none that are known.
func (e examined) judge(ctx context.Context, s *scenario.Scenario, known absences) error {
	err := e.compare(ctx, s, known)
	if err != nil && e.bench != nil && ctx.Err() == nil {
		return cmp.Or(e.bench.unfit(ctx), err)
	}
	return err
}

func (e examined) compare(ctx context.Context, s *scenario.Scenario, known absences) error {
	var illness *check.Miss
	if e.unwell != nil && !errors.As(e.unwell, &illness) {
		return e.unwell
	}
	for round := &s.Round; round != nil; round = round.Then {
		for _, symptom := range round.Symptoms {
			// On an unwell control, only a failed install or operation can be told from the general illness.
			if e.unwell != nil && !check.Settled(symptom) {
				continue
			}
			if err := e.lacks(ctx, symptom, known); err != nil {
				return err
			}
		}
	}
	if e.unwell != nil {
		return fmt.Errorf("the control is not healthy: %s%s", illness.Seen, e.survey.ofControl())
	}
	if s.Findings == nil && !s.Healthy {
		return nil
	}
	return compareFindings(nil, e.survey.confident(), " in the control")
}

func (e examined) lacks(ctx context.Context, symptom scenario.Check, known absences) error {
	text, _ := json.Marshal(symptom) // plain data
	if sight, looked := known[string(text)]; looked {
		e.sights[symptom] = sight
		return nil
	}
	sight, err := check.Absent(ctx, e.bench.Scene, symptom)
	switch miss, missed := errors.AsType[*check.Miss](err); {
	case missed && miss.Blind:
		return fmt.Errorf("the control could not be judged: %s%s", miss.Seen, e.survey.ofControl())
	case missed:
		return &check.Miss{Expected: "in the control, " + miss.Expected, Seen: miss.Seen + e.survey.ofControl()}
	case err == nil:
		e.sights[symptom], known[string(text)] = sight, sight
	}
	return err
}

// ofControl says, in lines to be appended, what the diagnosis of a control that failed found.
func (s survey) ofControl() string {
	if s.bundle == nil {
		return "\nthe control gave no evidence to diagnose"
	}
	var text strings.Builder
	for _, finding := range s.diagnosis.Findings {
		fmt.Fprintf(&text, "\nthe diagnosis of the control found %s (%s): %s",
			findingName(finding.ID, finding.Node), finding.Confidence, finding.Summary)
		if len(finding.Remedies) > 0 {
			fmt.Fprintf(&text, "\n  to mend it: %s", finding.Remedies[0].Summary)
		}
	}
	return cmp.Or(text.String(), "\nthe diagnosis of the control found no known cause")
}
