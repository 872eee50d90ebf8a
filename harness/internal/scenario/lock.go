package scenario

import (
	"errors"
	"io/fs"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

const lockSchema = "unkind.lock/v1"

// Lock is what a scenario's lab has downloaded from the hosts that it allows.
type Lock struct {
	Schema    string   `yaml:"schema"`
	Downloads []Locked `yaml:"downloads,omitempty"`
}

// Locked is the answer to one address: a content, or else the status that says there is none.
type Locked struct {
	URL    string `yaml:"url"`
	SHA256 string `yaml:"sha256,omitempty"`
	Type   string `yaml:"type,omitempty"`
	Status int    `yaml:"status,omitempty"`
}

// LockName is the name of the lock file, which lies beside the scenario's.
func (o Origin) LockName() string {
	return strings.TrimSuffix(filepath.Base(o.File), filepath.Ext(o.File)) + ".lock"
}

// LoadLock reads a lock file. One that is not there is empty.
func LoadLock(path string) (Lock, error) {
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Lock{}, nil
	} else if err != nil {
		return Lock{}, err
	}
	return parseLock(data, path)
}

func parseLock(data []byte, path string) (lock Lock, err error) {
	text, err := cleanText(path, data)
	if err != nil {
		return lock, err
	}
	d, root, err := readDocument(text, Origin{File: path})
	if err != nil {
		return lock, err
	}
	d.decode(root, reflect.ValueOf(&lock).Elem(), "the lock file")
	if lock.Schema != lockSchema {
		d.fail(&lock.Schema, "the schema of a lock file is %s, not %s", lockSchema, quote(lock.Schema))
	}
	seen := map[string]bool{}
	for i := range lock.Downloads {
		one := &lock.Downloads[i]
		d.download(&one.URL)
		d.checksum(&one.SHA256)
		switch {
		case one.URL == "":
			d.fail(&one.URL, "a download needs its url")
		case seen[one.URL]:
			d.fail(&one.URL, "%s is listed twice", quote(one.URL))
		case (one.SHA256 == "") == (one.Status == 0):
			d.fail(&one.SHA256, `a download has either "sha256" or "status"`)
		case one.Status != 0 && !IsAbsence(one.Status):
			d.fail(&one.Status, "the status is 404 or 410, not %d", one.Status)
		}
		seen[one.URL] = true
	}
	if err := d.err(); err != nil {
		return Lock{}, err
	}
	return lock, nil
}

// IsAbsence reports whether an HTTP status is an answer that lasts, as a failure of the server or a refusal is not.
func IsAbsence(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }

// Find returns the entry of an address.
func (l Lock) Find(address string) (Locked, bool) {
	if at := slices.IndexFunc(l.Downloads, func(one Locked) bool { return one.URL == address }); at >= 0 {
		return l.Downloads[at], true
	}
	return Locked{}, false
}

// Text is the lock's file, in order of address. It fails where a file at path with that text would not load.
func (l Lock) Text(path string) ([]byte, error) {
	sorted := slices.SortedFunc(slices.Values(l.Downloads), func(a, b Locked) int { return strings.Compare(a.URL, b.URL) })
	text, err := yaml.Marshal(Lock{Schema: lockSchema, Downloads: sorted})
	if err == nil {
		_, err = parseLock(text, path)
	}
	return text, err
}
