package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/unkind-lab/unkind/harness/internal/cluster"
	"github.com/unkind-lab/unkind/harness/internal/lab/install"
	"github.com/unkind-lab/unkind/harness/internal/lab/provider"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/internal/progress"
	"github.com/unkind-lab/unkind/internal/redact"
)

// A checkpoint lasts half as long as the shortest-lived thing in its cluster: a bootstrap token, or the certificates
// that kubeadm keeps for a control plane that joins later.
const checkpointLife, lateJoinLife = 12 * time.Hour, time.Hour

// Checkpoint is the place of one environment's healthy, installed lab.
type Checkpoint struct {
	// Whole is true when it holds all of the lab with its whole setup, and not just what kubeadm made.
	Whole bool

	dir  string
	life time.Duration
	lock *flock.Flock
}

type manifest struct {
	Taken   time.Time         `json:"taken"`
	Install *install.Attempt  `json:"install"`
	Sums    map[string]uint32 `json:"sums"`
	// Refused says why this environment does without, until the checkpoint would have expired.
	Refused string `json:"refused,omitempty"`
}

// savedWhole holds for a lab whose files kubeadm alone does not account for, or that is healthy only after its setup.
func (b *Blueprint) savedWhole() bool { return b.Installer != nil || b.NoCNI }

// Checkpoint waits its turn at a blueprint's checkpoint; Unlock ends the turn. It returns nil for a lab that cannot
// have one: one with a way out, one that records downloads, one on a cloud image, and one whose checkpoint was refused.
func (m *Manager) Checkpoint(ctx context.Context, b *Blueprint) (*Checkpoint, error) {
	if b.Spec.AllowEgress || b.records() ||
		slices.ContainsFunc(b.Spec.Machines, func(m provider.Machine) bool { return m.CloudImage != "" }) {
		return nil, nil
	}
	c, keyed := &Checkpoint{Whole: b.savedWhole(), life: checkpointLife}, *b
	if !c.Whole {
		keyed.Setup = slices.DeleteFunc(slices.Clone(b.Setup), func(step scenario.Fault) bool { return step.When == scenario.AfterInstall })
	}
	if slices.ContainsFunc(b.Members, func(member cluster.Member) bool { return member.Role == scenario.ControlPlane && !member.Joins }) {
		c.life = lateJoinLife
	}
	label := fmt.Sprintf("%s %s, %d nodes, %s", b.Provider, b.Kubernetes, len(b.Members), b.Spec.Family)
	dir, err := m.Cache.Entry(ctx, "checkpoint", []string{label, keyed.Key(), install.Revision()}, func(string) error { return nil })
	if err != nil {
		return nil, err
	}
	c.dir, c.lock = filepath.Join(dir, "state"), flock.New(filepath.Join(dir, "turn.lock"))
	if _, err = c.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	if saved, _ := c.read(time.Now()); saved.Refused != "" { // any other trouble is for Inspect to name
		progress.Step(ctx, "installing from nothing, since %s", saved.Refused)
		c.Unlock()
		return nil, nil
	}
	return c, nil
}

// Unlock lets others use the checkpoint. It may be called twice.
func (c *Checkpoint) Unlock() { c.lock.Close() }

func (c *Checkpoint) manifestPath() string { return c.dir + ".json" }

func (c *Checkpoint) read(now time.Time) (saved manifest, err error) {
	content, err := os.ReadFile(c.manifestPath())
	if err != nil {
		return manifest{}, errors.New("there is none yet")
	}
	if err := json.Unmarshal(content, &saved); err != nil {
		return manifest{}, errors.New("it is damaged")
	}
	if age := now.Sub(saved.Taken); age < 0 || age > c.life {
		return manifest{}, errors.New("its tokens are too old")
	}
	return saved, nil
}

// Inspect returns the install that made the checkpoint, or why the checkpoint must be made again.
func (c *Checkpoint) Inspect(now time.Time) (*install.Attempt, error) {
	saved, err := c.read(now)
	if err != nil {
		return nil, err
	}
	if sums, err := checksums(c.dir); err != nil || saved.Install == nil || !maps.Equal(sums, saved.Sums) {
		return nil, errors.New("it is damaged")
	}
	return saved.Install, nil
}

// Refuse spares later labs a checkpoint that would fail again.
func (c *Checkpoint) Refuse(why error) error {
	return errors.Join(c.seal(manifest{Refused: redact.Text(why.Error())}), os.RemoveAll(c.dir))
}

func (c *Checkpoint) seal(saved manifest) error {
	saved.Taken = time.Now()
	content, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	return os.WriteFile(c.manifestPath(), content, 0o600)
}

// Discard makes the next user build it again.
func (c *Checkpoint) Discard() error { return os.RemoveAll(c.manifestPath()) }

// write fills the checkpoint. The manifest comes last, so that an interrupted save counts as none.
func (c *Checkpoint) write(attempt *install.Attempt, fill func(dir string) error) error {
	if err := errors.Join(c.Discard(), os.RemoveAll(c.dir), os.Mkdir(c.dir, 0o700)); err != nil {
		return err
	}
	if err := fill(c.dir); err != nil {
		return errors.Join(err, os.RemoveAll(c.dir))
	}
	sums, err := checksums(c.dir)
	if err != nil {
		return err
	}
	return c.seal(manifest{Install: attempt, Sums: sums})
}

// checksums guard against damage, not tampering, and must get through a VM's memory in a moment.
func checksums(dir string) (map[string]uint32, error) {
	sums := map[string]uint32{}
	return sums, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(filepath.Join(dir, path))
		if err != nil {
			return err
		}
		defer file.Close()
		sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
		_, err = io.Copy(sum, file)
		sums[path] = sum.Sum32()
		return err
	})
}
