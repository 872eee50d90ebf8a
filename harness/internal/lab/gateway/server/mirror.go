package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// mirror answers for real hosts with what unkind has put in its folder. Other requests go to own.
type mirror struct {
	dir     string
	mirrors func(host string) bool
	own     http.Handler

	mu sync.Mutex
	// recorder is nil unless unkind is listening for what the mirror lacks.
	recorder *recorder
	// unanswered says, by address, why each request that failed did.
	unanswered map[string]string
}

// answer is what is known of an address besides its content.
type answer struct {
	Status       int
	Type, SHA256 string
}

func newMirror(dir string, mirrors func(string) bool, own http.Handler) *mirror {
	return &mirror{dir: dir, mirrors: mirrors, own: own, unanswered: map[string]string{}}
}

func (m *mirror) file(address string) string {
	return filepath.Join(m.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(address))))
}

func (m *mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if !m.mirrors(host) || m.ownRegistryHas(r) {
		m.own.ServeHTTP(w, r)
		return
	}
	address := "http://" + host + r.URL.RequestURI()
	if r.TLS != nil {
		address = "https://" + host + r.URL.RequestURI()
	}
	err := errors.New("a mirror takes no " + r.Method)
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		if err = m.serve(w, r, address); errors.Is(err, fs.ErrNotExist) {
			if err = m.ask(r.Context(), address); err == nil {
				err = m.serve(w, r, address)
			}
		}
	}
	if m.note(address, err); err != nil {
		// Clients take this for final, where they would try again after a server's error.
		http.Error(w, address+": "+err.Error(), http.StatusNotFound)
	}
}

// note keeps the outcome of the latest request for an address.
func (m *mirror) note(address string, failure error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if delete(m.unanswered, address); failure != nil {
		m.unanswered[address] = failure.Error()
	}
}

// ownRegistryHas lets the images that the scenario serves stand in for a real registry's.
func (m *mirror) ownRegistryHas(r *http.Request) bool {
	if !strings.HasPrefix(r.URL.Path, "/v2/") {
		return false
	}
	look, reply := r.Clone(r.Context()), httptest.NewRecorder()
	look.Method = http.MethodHead
	m.own.ServeHTTP(reply, look)
	return reply.Code == http.StatusOK
}

// serve has written nothing if it fails.
func (m *mirror) serve(w http.ResponseWriter, r *http.Request, address string) error {
	var known answer
	text, err := os.ReadFile(m.file(address) + ".json")
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &known); err != nil {
		return err
	}
	if known.Status != 0 {
		http.Error(w, http.StatusText(known.Status), known.Status)
		return nil
	}
	content, err := os.Open(m.file(address))
	if err != nil {
		return err
	}
	defer content.Close()
	if known.Type != "" {
		w.Header().Set("Content-Type", known.Type)
	}
	w.Header().Set("Docker-Content-Digest", "sha256:"+known.SHA256)
	http.ServeContent(w, r, "", time.Time{}, content)
	return nil
}
