package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unkind-lab/unkind/harness/internal/loop"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/reports"
)

type runFlags struct {
	labFlags
	selection
	kubernetes     []string
	shard, expect  string
	jobs, repeat   int
	failOnSkip     bool
	placebo, watch bool
	lab            string
	phases         []string
}

func newRunCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENARIO...]",
		Short: "Break a lab, show the symptom, find the cause, repair it and prove the repair",
		Example: `  unkind run dns-upstream-blocked
  unkind run two-masters-no-workers --kubernetes 1.29,1.30,1.34
  unkind run localhost-ipv6-only --expect fixed --artifact kubeadm=v1.30.2
  unkind run --all --shard 1/4 --out results
  unkind run my-bug.yaml --watch
  unkind run my-bug.yaml --lab my-bug --phase symptom`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withSession(cmd, &f.labFlags, func(s *session) error {
				if err := f.check(cmd); err != nil {
					return err
				} else if f.watch {
					return f.runAtEachSave(s, args)
				}
				return f.run(s, args)
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "run the whole catalogue")
	flags.StringSliceVar(&f.tags, "tag", nil, "run the scenarios that have any of these tags")
	flags.StringSliceVar(&f.without, "without-tag", nil, "leave out the scenarios that have any of these tags")
	flags.StringSliceVar(&f.kubernetes, "kubernetes", nil, "run on each of these `versions`")
	flags.StringVar(&f.shard, "shard", "", "run part `I/N` of the scenarios")
	flags.StringVar(&f.expect, "expect", "", "with `fixed`, want no symptom although the faults are in place")
	flags.BoolVar(&f.placebo, "placebo", false, "let every remedy do nothing, and pass a scenario only if its recovery then fails")
	flags.StringVar(&f.Detector, "detector", "", "score a `command` of yours, which exits non-zero when it finds a problem")
	flags.IntVar(&f.jobs, "jobs", 0, "labs at once (default: what the CPUs and memory allow)")
	flags.IntVar(&f.repeat, "repeat", 1, "run each scenario `N` times, and report the pass rate")
	flags.BoolVar(&f.Keep, "keep", false, "leave each lab running: the broken one, or the control if that failed")
	flags.BoolVar(&f.watch, "watch", false, "run again at each save of the scenario or its files, on a lab that is kept ready")
	flags.StringVar(&f.lab, "lab", "", "run on this `LAB`, which is up; the result has no control, and is no verdict")
	flags.StringSliceVar(&f.phases, "phase", nil, "with --lab, run only these `phases`: "+strings.Join(loop.Steps, ", "))
	flags.BoolVar(&f.failOnSkip, "fail-on-skip", false, "exit with 4 when any scenario is skipped")
	f.register(cmd, defaultOut)
	_ = cmd.RegisterFlagCompletionFunc("lab", completeLabs)
	_ = cmd.RegisterFlagCompletionFunc("phase", cobra.FixedCompletions(loop.Steps, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// excludes lists, for the flags of one scenario's edit loop, the flags that do not go with them.
var excludes = map[string][]string{
	"watch": {"lab", "all", "tag", "without-tag", "shard", "repeat"},
	"lab": {"all", "tag", "without-tag", "shard", "repeat", "expect", "placebo", "detector", "kubernetes", "provider", "runtime",
		"cni", "allow-egress"},
}

func (f *runFlags) check(cmd *cobra.Command) error {
	for _, name := range slices.Sorted(maps.Keys(excludes)) {
		if at := slices.IndexFunc(excludes[name], cmd.Flags().Changed); at >= 0 && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not go with --%s", name, excludes[name][at])
		}
	}
	switch {
	case len(f.phases) > 0 && f.lab == "":
		return errors.New("--phase needs --lab: a new lab goes through every phase")
	case f.jobs < 0 || f.repeat < 1:
		return errors.New("--jobs and --repeat take a positive number")
	case f.expect != "" && f.expect != "fixed":
		return fmt.Errorf("--expect %s: the only expectation is fixed", f.expect)
	case f.expect != "" && f.placebo:
		return errors.New("--placebo replaces the remedy, and --expect fixed runs none: give one of them")
	case f.expect == "fixed" && f.Detector != "":
		return errors.New("--detector is scored on a lab that shows its symptom, so it does not go with --expect fixed")
	}
	return nil
}

func (f *runFlags) run(s *session, args []string) error {
	chosen, named, err := f.choose(args)
	if err != nil {
		return err
	}
	if err := s.runner.CheckNames(s.cmd.Context(), chosen, f.names()); err != nil {
		return err
	}
	requests, err := f.requests(s, chosen, named)
	if err != nil {
		return err
	}
	tries, err := f.plan(s, requests)
	if err != nil {
		return err
	}
	s.results.Shards[0].Selection = selectionDigest(s.cmd, chosen)
	for _, try := range tries {
		s.expect(try, "")
	}
	if err := s.ready(); err != nil {
		return err
	}
	loop.Together(s.cmd.Context(), tries, f.jobs, func(index int) {
		try := tries[index]
		result := s.run(try).Scenario
		var version []string
		if try.On == nil {
			version = []string{"--kubernetes=" + try.Kubernetes}
		}
		result.Rerun = rerun(s.cmd, try.Scenario, []string{"all", "tag", "without-tag", "kubernetes", "shard", "jobs", "repeat", "watch"}, version...)
		s.record(index, result)
	})
	if errors.Is(context.Cause(s.cmd.Context()), errSaved) {
		return errSaved
	}
	if len(tries) == 0 {
		fmt.Fprintf(s.cmd.OutOrStdout(), "Shard %s has no scenario.\n", f.shard)
		return nil
	}
	if err := s.present(); err != nil {
		return err
	}
	for index, result := range s.results.Scenarios {
		if result.Status == reports.Skipped && f.refusesSkip(s.cmd, tries[index]) {
			return exitError{code: exitSkipped}
		}
	}
	return nil
}

// refusesSkip holds for a scenario that was asked for by name, unless its own `versions` left the run out and
// --fail-on-skip=false was given.
func (f *runFlags) refusesSkip(cmd *cobra.Command, try loop.Try) bool {
	excused := cmd.Flags().Changed("fail-on-skip") && !try.Scenario.AppliesTo(try.Kubernetes)
	return f.failOnSkip || try.Named && !excused
}

func (f *runFlags) requests(s *session, chosen []*scenario.Scenario, named map[string]bool) (requests []loop.Request, err error) {
	template := loop.Request{}
	if f.placebo {
		template.Goal = loop.Placebo
	}
	if f.expect == "fixed" {
		template = s.ExpectFixed()
	}
	if f.lab != "" {
		return f.onLab(s, chosen)
	}
	versions := f.kubernetes
	if len(versions) == 0 {
		versions = []string{""}
	}
	for _, template.Scenario = range chosen {
		template.Named = named[template.Scenario.Name]
		for index, version := range versions {
			if template.Kubernetes = strings.TrimSpace(version); len(versions) > 1 {
				template.Label = template.Kubernetes
			}
			if !slices.Contains(versions[:index], version) {
				requests = append(requests, template)
			}
		}
	}
	if f.shard == "" {
		return requests, nil
	}
	index, count, err := parseShard(f.shard)
	if err != nil {
		return nil, err
	}
	return loop.Shard(requests, index, count), nil
}

func (f *runFlags) onLab(s *session, chosen []*scenario.Scenario) ([]loop.Request, error) {
	if len(chosen) != 1 {
		return nil, errors.New("--lab takes one scenario")
	}
	record, err := s.Labs.Find(f.lab)
	if err != nil {
		return nil, err
	}
	on, err := loop.NewOnLab(record, chosen[0], f.phases)
	s.Provider, s.AllowEgress = record.Provider, record.Spec.AllowEgress
	return []loop.Request{{Scenario: chosen[0], Kubernetes: record.Kubernetes, Named: true, On: on}}, err
}

func (f *runFlags) plan(s *session, requests []loop.Request) (tries []loop.Try, err error) {
	for _, request := range requests {
		var job *loop.Job
		if err := s.building(request.Scenario.Name, func(ctx context.Context) (err error) {
			job, err = s.runner.Plan(ctx, request)
			return err
		}); err != nil {
			return nil, err
		}
		for attempt := range f.repeat {
			if f.repeat > 1 {
				attempt++
			}
			tries = append(tries, loop.Try{Job: job, Attempt: attempt})
		}
	}
	return tries, nil
}
