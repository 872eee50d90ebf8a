package harness

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/loop"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/internal/redact"
)

// Option changes how a scenario runs.
type Option func(*settings)

// WithKubernetes runs on a version, such as "v1.30.3" or "1.34", in place of the scenario's.
func WithKubernetes(version string) Option { return func(s *settings) { s.kubernetes = version } }

// WithProvider runs on "kind" or "libvirt", in place of the scenario's provider.
func WithProvider(name string) Option { return func(s *settings) { s.Provider = name } }

// WithCNI runs on a pod network, such as "flannel". A scenario that is about another is skipped.
func WithCNI(name string) Option { return func(s *settings) { s.CNI = name } }

// WithArtifact takes a part, such as "kubeadm", from a source: a version, a file, or a checkout with an optional @ref.
// The control gets it too.
func WithArtifact(name, source string) Option {
	return func(s *settings) { s.artifacts[name] = source }
}

// WithBuild builds an artifact whose source is a checkout with a bash command, which leaves it at the path output.
func WithBuild(name, command, output string) Option {
	return func(s *settings) { s.builds[name] = lab.Source{Build: command, Output: output} }
}

// FromBytes reads the scenario from text. The call's scenario argument is then only the file name that errors and
// results give, and relative paths start at the working directory.
func FromBytes(text []byte) Option { return func(s *settings) { s.text, s.fromBytes = text, true } }

// WithSecrets redacts these values from all that unkind writes or prints, for the rest of the process.
func WithSecrets(values ...string) Option {
	return func(*settings) {
		for _, value := range values {
			redact.Hide(value)
		}
	}
}

// WithDownloads fetches the scenario's pinned downloads. Without it, a scenario that lacks one is skipped.
func WithDownloads() Option { return func(s *settings) { s.Download = true } }

// WithPlacebo makes [Run] leave out the remedy, and pass only if the recovery then fails.
// A scenario with no remedy is skipped.
func WithPlacebo() Option { return func(s *settings) { s.goal = loop.Placebo } }

// ExpectFixed makes [Run] want no symptom and a healthy lab although the faults are in place.
// The control then gets no artifact of [WithArtifact].
func ExpectFixed() Option { return func(s *settings) { s.goal = loop.Fixed } }

// WithOutput saves the evidence in a new folder under dir.
func WithOutput(dir string) Option { return func(s *settings) { s.Out = dir } }

// WithProgress writes a line for each step, and an installer's output.
func WithProgress(w io.Writer) Option { return func(s *settings) { s.progress = w } }

type settings struct {
	loop.Options
	kubernetes    string
	artifacts     map[string]string
	builds        map[string]lab.Source
	loadInstaller func() (*scenario.Installer, error)
	text          []byte
	progress      io.Writer
	// dir is where a relative path starts.
	dir       string
	fromBytes bool
	goal      loop.Goal
}

func settingsOf(options []Option) (settings, error) {
	dir, err := os.Getwd()
	if err != nil {
		return settings{}, err
	}
	s := settings{artifacts: map[string]string{}, builds: map[string]lab.Source{}, progress: io.Discard, dir: dir}
	for _, option := range options {
		option(&s)
	}
	if !slices.Contains([]string{"", "kind", "libvirt"}, s.Provider) {
		return s, fmt.Errorf("there is no provider %q: use kind or libvirt", s.Provider)
	}
	if err := scenario.CheckCNIOption(s.CNI); err != nil {
		return s, err
	}
	s.Artifacts = s.sources(s.artifacts)
	if s.loadInstaller != nil {
		s.Installer, err = s.loadInstaller()
	}
	return s, err
}

// sources gives each artifact its build command.
func (s settings) sources(texts map[string]string) map[string]lab.Source {
	sources := map[string]lab.Source{}
	for name, text := range texts {
		source := s.builds[name]
		source.Text, source.Dir = text, s.dir
		sources[name] = source
	}
	return sources
}
