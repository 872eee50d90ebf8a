package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	known "github.com/unkind-lab/unkind/harness/internal/catalogue"
	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/loop"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	shared "github.com/unkind-lab/unkind/harness/internal/session"
)

type scenarioRow struct {
	Name     string   `json:"name"`
	Summary  string   `json:"summary"`
	Tags     []string `json:"tags"`
	Provider string   `json:"provider"`
	Fidelity string   `json:"fidelity"`
	Findings []string `json:"findings"`
	Runnable bool     `json:"runnable"`
	Reason   string   `json:"reason"`
	// PassedOn is empty for a scenario that has never been run.
	PassedOn string `json:"passedOn"`
}

func newListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the catalogue, what of it can run on this machine, and the builds that it has passed on",
		Example: "  unkind list\n  unkind list --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := catalogue()
			if err != nil {
				return broken(err)
			}
			return withLabs(cmd.Context(), func(labs *lab.Manager) error {
				var rows []scenarioRow
				for _, s := range all {
					rows = append(rows, rowOf(s, (&loop.Runner{Labs: labs}).Obstacle(cmd.Context(), s)))
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), rows)
				}
				return printScenarios(cmd.OutOrStdout(), rows)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func rowOf(s *scenario.Scenario, obstacle error) scenarioRow {
	row := scenarioRow{
		Name: s.Name, Summary: s.Summary, Tags: append([]string{}, s.Tags...), Provider: s.Environment.Provider,
		Fidelity: s.Fidelity, Findings: shared.ExpectedCauses(s), Runnable: obstacle == nil, PassedOn: known.PassedOn(s.Name),
	}
	if obstacle != nil {
		row.Reason = obstacle.Error()
	} else if s.NeverRun != "" {
		row.Reason = "It has never been run: " + s.NeverRun
	}
	return row
}

func printScenarios(w io.Writer, rows []scenarioRow) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tPROVIDER\tFIDELITY\tRUNS HERE\tHAS PASSED\tTAGS\tSUMMARY")
	var notes []string
	answer := func(yes bool, note string) string {
		word := map[bool]string{true: "yes", false: "no"}[yes]
		if note == "" {
			return word
		}
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
		return fmt.Sprintf("%s [%d]", word, slices.Index(notes, note)+1)
	}
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", row.Name, row.Provider, row.Fidelity,
			answer(row.Runnable, row.Reason), answer(row.PassedOn != "", row.PassedOn), strings.Join(row.Tags, ","), row.Summary)
	}
	err := table.Flush()
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for index, note := range notes {
		fmt.Fprintf(w, "[%d] %s\n", index+1, oneLine(note))
	}
	return err
}
