package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const egressStamp = "--allow-egress opened the lab's seal, so its nodes could reach the outside"

const noControlStamp = "this ran on a lab that was already up, with no control, so it is no verdict"

func (s Scenario) emulated() bool { return s.Fidelity == "emulated" }

func (s Scenario) wentWrong() bool { return s.Status == Failed || s.Status == Error }

func (s Scenario) verified() bool {
	return s.Verdict != "" || s.Case != "" || s.Before != nil || s.After != nil
}

func (s Scenario) outcome() string {
	if s.NoControl {
		return string(s.Status) + " (no control)"
	}
	return cmp.Or(string(s.Verdict), string(s.Status))
}

// variant tells a run from the others of its scenario.
func (s Scenario) variant() string {
	parts := []string{s.Case, s.Kubernetes}
	if s.Attempt > 0 {
		parts = append(parts, fmt.Sprintf("attempt %d", s.Attempt))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func (s Scenario) title() string {
	if s.variant() == "" {
		return s.Name
	}
	return s.Name + " (" + s.variant() + ")"
}

func (s Scenario) anchor() string {
	return fmt.Sprintf("run-%.6x", sha256.Sum256([]byte(s.title()+s.Provider+s.Evidence+string(s.Status))))
}

// fact is a labelled piece of a scenario's story. Every report tells the same facts.
type fact struct{ Label, Text string }

type facts []fact

func (f *facts) add(label, text string) {
	if text = strings.TrimRight(text, " \t\r\n"); text != "" {
		*f = append(*f, fact{label, text})
	}
}

// trouble says why a run did not pass.
func (s Scenario) trouble() (f facts) {
	if s.Status != Passed && !slices.ContainsFunc(s.Phases, func(p Phase) bool { return p.tells(s.Reason) }) {
		f.add("reason", s.Reason)
	}
	for _, p := range s.Phases {
		if p.Status == Failed || p.Status == Error {
			f.add("phase", p.Name)
			f.add("expected", p.Expected)
			f.add("seen", p.Seen)
		}
	}
	if s.wentWrong() && s.Before != nil {
		f.add("before", s.Before.Seen)
	}
	if s.wentWrong() && s.After != nil {
		f.add("after", s.After.Seen)
	}
	return f
}

// tells reports whether a run's reason is only the phase's own facts in a sentence.
func (p Phase) tells(reason string) bool {
	return p.Expected != "" && strings.HasPrefix(reason, p.Name+": expected "+p.Expected) && strings.HasSuffix(reason, p.Seen)
}

// caveats are what a reader must know before trusting the result.
func (s Scenario) caveats() (f facts) {
	if s.emulated() {
		f.add("emulated", cmp.Or(s.Differs, "a stand-in takes the place of the real failure"))
	}
	if s.Placebo != "" {
		f.add("placebo", "the remedy did nothing, and the recovery failed as it should: "+shorten(singleLine(s.Placebo), 300))
	}
	if s.NoControl {
		f.add("control", noControlStamp)
	}
	if s.Egress {
		f.add("egress", egressStamp)
	}
	for _, request := range s.Unanswered {
		f.add("refused", request.URL+": "+request.Why)
	}
	return f
}

// story is the short account of a run. Dir is where the results are.
func (s Scenario) story(dir string) facts {
	f := s.trouble()
	for _, symptom := range s.Symptoms {
		f.add("check", shorten(symptom.Check, 500))
		f.add("symptom", shorten(symptom.keyLine(), 500))
	}
	for _, finding := range s.Findings {
		where := ""
		if finding.Node != "" {
			where = " on " + finding.Node
		}
		f.add("finding", strings.TrimSuffix(fmt.Sprintf("%s%s (%s): %s", finding.ID, where, finding.Confidence, finding.Summary), ": "))
	}
	for _, change := range s.Changes {
		f.add("remedy", strings.TrimPrefix(change.Node+": ", ": ")+cmp.Or(change.Summary, change.Command))
	}
	for _, symptom := range slices.Concat(s.Symptoms, s.Absent) {
		f.add("gone", symptom.Gone)
	}
	if s.Detector != nil {
		f.add("detector", s.Detector.Score+" ("+s.Detector.Command+")")
	}
	f = append(f, s.caveats()...)
	f.add("lab", s.Lab)
	if s.wentWrong() {
		if s.File != "" {
			f.add("scenario", fmt.Sprintf("%s:%d", s.File, max(s.Line, 1)))
		}
		if s.Evidence != "" {
			f.add("evidence", filepath.Join(dir, s.Evidence))
		}
		f.add("rerun", s.Rerun)
	}
	return f
}

// keyLine picks the line of the output that has most in common with the check.
func (s Symptom) keyLine() string {
	words := strings.FieldsFunc(s.Check, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	best, most := s.Check, -1
	for line := range strings.Lines(printable(s.Output)) {
		shared := 0
		for _, word := range words {
			if len(word) > 2 && strings.Contains(line, word) {
				shared += len(word)
			}
		}
		if line = strings.TrimSpace(line); line != "" && shared >= most {
			best, most = line, shared
		}
	}
	return best
}

// String lays the facts out in two columns, safe for a terminal.
func (f facts) String() string {
	var out strings.Builder
	for _, fact := range f {
		fmt.Fprintf(&out, "%-9s %s\n", fact.Label, fact.hanging(10))
	}
	return out.String()
}

// hanging indents every line of the text but the first.
func (f fact) hanging(indent int) string {
	return strings.ReplaceAll(Plain(excerpt(f.Text, 21, 2000)), "\n", "\n"+strings.Repeat(" ", indent))
}
