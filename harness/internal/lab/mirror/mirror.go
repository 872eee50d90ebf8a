// Package mirror keeps what a lab downloads from real hosts: the addresses in a lock file, and the content in the cache.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/unkind-lab/unkind/harness/internal/lab/gateway"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/internal/redact"
)

// Mirror is the downloads of one scenario.
type Mirror struct {
	Cache *images.Cache
	// Lock is the path of the lock file.
	Lock string
	// Hosts are the patterns of those that may be asked, and Download is the user's leave to ask them.
	Hosts    []string
	Download bool
	// Transport is nil but in tests.
	Transport http.RoundTripper
}

// Patterns returns the names that a gateway answers for. Clients ask for Docker Hub under another name than users do.
func (m Mirror) Patterns() []string {
	if slices.Contains(m.Hosts, "docker.io") {
		return append(slices.Clone(m.Hosts), "registry-1.docker.io")
	}
	return slices.Clone(m.Hosts)
}

// Allows reports whether the scenario names the host of an address.
func (m Mirror) Allows(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.User == nil && slices.ContainsFunc(m.Patterns(), func(pattern string) bool {
		matches, _ := path.Match(pattern, u.Host) // the scenario's patterns were checked
		return matches
	})
}

// Answers returns what the lock file has for the allowed hosts, without the addresses that have a stand-in.
// Content that the cache lacks is fetched again, and refused if it has changed.
func (m Mirror) Answers(ctx context.Context, standIns []gateway.Answer) ([]gateway.Answer, error) {
	lock, err := scenario.LoadLock(m.Lock)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", images.ErrBadSource, err)
	}
	var answers []gateway.Answer
	for _, locked := range lock.Downloads {
		if !m.Allows(locked.URL) || slices.ContainsFunc(standIns, func(a gateway.Answer) bool { return a.URL == locked.URL }) {
			continue
		}
		answer, err := m.answer(ctx, locked, func(file string) error { return m.fetchAgain(ctx, locked, file) })
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// answer finds an entry's content in the cache, or has fill write it.
func (m Mirror) answer(ctx context.Context, locked scenario.Locked, fill func(file string) error) (gateway.Answer, error) {
	answer := gateway.Answer{URL: locked.URL, Type: locked.Type, Status: locked.Status}
	if locked.Status != 0 {
		return answer, nil
	}
	const name = "content"
	dir, err := m.Cache.Entry(ctx, "download", []string{locked.URL, locked.SHA256}, func(dir string) error {
		return fill(filepath.Join(dir, name))
	})
	if err != nil {
		return gateway.Answer{}, err
	}
	answer.Local = filepath.Join(dir, name)
	return answer, nil
}

func (m Mirror) fetchAgain(ctx context.Context, locked scenario.Locked, file string) error {
	if !m.Download {
		return fmt.Errorf("%w: the cache lacks %s", images.ErrNeedsDownload, locked.URL)
	}
	now, err := m.fetch(ctx, locked.URL, file)
	switch {
	case err != nil:
		return err
	case now.Status != 0:
		return fmt.Errorf("%w: %s is in %s, and is no longer there (%d)", images.ErrBadSource, locked.URL, m.Lock, now.Status)
	case now.SHA256 != locked.SHA256:
		return fmt.Errorf("%w: %s now has the sha256 %s, and %s has %s; delete that entry to take the change",
			images.ErrBadSource, locked.URL, now.SHA256, m.Lock, locked.SHA256)
	}
	return nil
}

// Record fetches an address and adds it to the lock file, unless another lab has done so.
func (m Mirror) Record(ctx context.Context, address string) (gateway.Answer, error) {
	switch {
	case !m.Allows(address):
		return gateway.Answer{}, errors.New("its host is not among gateway.hosts")
	case redact.Text(address) != address:
		return gateway.Answer{}, errors.New("it holds a credential, which a lock file would publish")
	}
	lock, err := scenario.LoadLock(m.Lock)
	if err != nil {
		return gateway.Answer{}, err
	}
	locked, known := lock.Find(address)
	if !known {
		if locked, err = m.recordNew(ctx, address); err != nil {
			return gateway.Answer{}, err
		}
	}
	return m.answer(ctx, locked, func(file string) error { return m.fetchAgain(ctx, locked, file) })
}

func (m Mirror) recordNew(ctx context.Context, address string) (scenario.Locked, error) {
	scratch, err := os.MkdirTemp(m.Cache.Dir, "recording-")
	if err != nil {
		return scenario.Locked{}, err
	}
	defer os.RemoveAll(scratch)
	fetched := filepath.Join(scratch, "content")
	locked, err := m.fetch(ctx, address, fetched)
	if err != nil {
		return locked, err
	}
	if _, err := m.answer(ctx, locked, func(file string) error { return os.Rename(fetched, file) }); err != nil {
		return locked, err
	}
	return m.add(ctx, locked)
}

// add returns the entry that stands, which is another lab's if that came first.
func (m Mirror) add(ctx context.Context, locked scenario.Locked) (scenario.Locked, error) {
	turn := flock.New(filepath.Join(m.Cache.Dir, "recording.lock"))
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return locked, err
	}
	defer turn.Close()
	lock, err := scenario.LoadLock(m.Lock)
	if first, known := lock.Find(locked.URL); err != nil || known {
		return first, err
	}
	lock.Downloads = append(lock.Downloads, locked)
	text, err := lock.Text(m.Lock)
	if err == nil {
		err = os.WriteFile(m.Lock+".new", text, 0o644)
	}
	if err != nil {
		return locked, err
	}
	return locked, os.Rename(m.Lock+".new", m.Lock)
}
