package loop

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/internal/progress"
	"github.com/unkind-lab/unkind/internal/redact"
	"github.com/unkind-lab/unkind/reports"
)

// alarm is what an outside checker said of one lab.
type alarm struct {
	raised bool
	output string
}

// runChecker runs the user's checker on the host, with a way into the lab and no word of which lab it is.
func (r *Runner) runChecker(ctx context.Context, b *bench, seen survey) (*alarm, error) {
	if r.Detector == "" {
		return nil, nil
	}
	progress.Step(ctx, "running the outside detector")
	ctx, cancel := context.WithTimeout(ctx, b.Cluster.Patience(5*time.Minute))
	defer cancel()
	address, err := b.lab.Tunnel(ctx)
	if err != nil {
		return nil, err
	}
	kubeconfig, err := b.lab.WriteKubeconfig(ctx, address)
	if err != nil {
		kubeconfig = os.DevNull // the install never got that far, and the user's own cluster must not stand in
	}
	bundle := filepath.Join(b.lab.Spec.Dir, "evidence")
	if err := errors.Join(os.RemoveAll(bundle), seen.bundle.Save(bundle)); err != nil {
		return nil, err
	}
	return askChecker(ctx, r.Detector, "KUBECONFIG="+kubeconfig, "UNKIND_LAB="+b.lab.Name, "UNKIND_EVIDENCE="+bundle)
}

// askChecker takes any exit code but 0 for an alarm, unless it says that the command was killed or could not run.
func askChecker(ctx context.Context, command string, variables ...string) (*alarm, error) {
	const cannotRun, notFound, mostOutput = 126, 127, 16 << 10
	var output bytes.Buffer
	args := slices.Concat([]string{"env"}, variables, []string{"sh", "-c", command})
	err := node.Local().Run(ctx, node.Command{Args: args, Stdout: &output, Stderr: &output})
	exit, raised := errors.AsType[*node.ExitError](err)
	switch {
	case raised && (exit.Code < 0 || exit.Code == cannotRun || exit.Code == notFound):
		return nil, fmt.Errorf("the detector %q did not run to its end: exit code %d\n%s", command, exit.Code, &output)
	case !raised && err != nil:
		return nil, fmt.Errorf("the detector %q did not run to its end: %w\n%s", command, err, &output)
	}
	text := redact.Text(output.String())
	return &alarm{raised: raised, output: text[max(0, len(text)-mostOutput):]}, nil
}

// score has nothing to say of silence on a healthy scenario, where there was nothing to catch.
func score(command string, control, broken alarm, healthy bool) *reports.Detector {
	result := &reports.Detector{Command: command, BrokenOutput: broken.output, ControlOutput: control.output}
	switch {
	case control.raised || healthy && broken.raised:
		result.Score = "false-alarm"
	case healthy:
		return nil
	case broken.raised:
		result.Score = "caught"
	default:
		result.Score = "missed"
	}
	return result
}
