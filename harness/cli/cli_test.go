package cli

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// surface has a line for each command and each flag that users are shown.
func surface(cmd *cobra.Command) []string {
	if cmd.Hidden {
		return nil
	}
	lines := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			lines = append(lines, cmd.CommandPath()+" --"+flag.Name)
		}
		if flag.Shorthand != "" {
			lines = append(lines, cmd.CommandPath()+" -"+flag.Shorthand)
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, surface(child)...)
	}
	return lines
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	g := NewWithT(t)
	released, err := os.ReadFile("../../fixtures/v1/commands.txt")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(surface(newRootCommand())).To(ContainElements(strings.Split(strings.TrimSpace(string(released)), "\n")))
}
