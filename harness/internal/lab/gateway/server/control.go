package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
)

// recorder is unkind, while it fetches what the mirror lacks.
type recorder struct {
	wanted chan string
	gone   <-chan struct{}
	// asked holds the questions that it has yet to answer, by address.
	asked map[string]*question
}

type question struct {
	answered chan struct{}
	failure  error
}

var errNotLocked = errors.New("it is not in the lock file")

// control is how unkind fills the mirror. Each request names its address in the query.
func (m *mirror) control() http.Handler {
	control := http.NewServeMux()
	control.HandleFunc("GET /wanted", m.listen)
	control.HandleFunc("PUT /answer", func(w http.ResponseWriter, r *http.Request) {
		err := m.store(r)
		if m.settle(r.URL.Query().Get("url"), err); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	control.HandleFunc("PUT /failure", func(_ http.ResponseWriter, r *http.Request) {
		m.settle(r.URL.Query().Get("url"), errors.New(r.URL.Query().Get("why")))
	})
	control.HandleFunc("GET /unanswered", func(w http.ResponseWriter, _ *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		_ = json.NewEncoder(w).Encode(m.unanswered)
	})
	return control
}

// listen prints each address that is wanted, for as long as unkind stays.
func (m *mirror) listen(w http.ResponseWriter, r *http.Request) {
	listener := &recorder{wanted: make(chan string), gone: r.Context().Done(), asked: map[string]*question{}}
	m.mu.Lock()
	m.recorder = listener
	m.mu.Unlock()
	for http.NewResponseController(w).Flush() == nil {
		select {
		case address := <-listener.wanted:
			_, _ = fmt.Fprintln(w, address)
		case <-listener.gone:
			return
		}
	}
}

// ask waits until the recorder has put in an address. Nodes that want the same one share the question.
func (m *mirror) ask(ctx context.Context, address string) error {
	m.mu.Lock()
	listener := m.recorder
	if listener == nil {
		m.mu.Unlock()
		return errNotLocked
	}
	q, wanted := listener.asked[address], chan string(nil)
	if q == nil {
		q, wanted = &question{answered: make(chan struct{})}, listener.wanted
		listener.asked[address] = q
	}
	m.mu.Unlock()
	var impatient <-chan struct{}
	for {
		if wanted == nil {
			impatient = ctx.Done()
		}
		select {
		case wanted <- address:
			wanted = nil
		case <-q.answered:
			return q.failure
		case <-listener.gone:
			return errNotLocked
		case <-impatient:
			return errors.New("the client gave up while it was being recorded")
		}
	}
}

func (m *mirror) settle(address string, failure error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.recorder == nil {
		return
	}
	if q := m.recorder.asked[address]; q != nil {
		q.failure = failure
		close(q.answered)
		delete(m.recorder.asked, address)
	}
}

// store writes the content first, as an address counts as known by its other file.
func (m *mirror) store(r *http.Request) error {
	query := r.URL.Query()
	file, sum := m.file(query.Get("url")), sha256.New()
	content, err := os.Create(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.MultiWriter(content, sum), r.Body)
	if err := errors.Join(err, content.Close()); err != nil {
		return err
	}
	status, _ := strconv.Atoi(query.Get("status")) // none for an address with content
	text, err := json.Marshal(answer{Status: status, Type: query.Get("type"), SHA256: fmt.Sprintf("%x", sum.Sum(nil))})
	return errors.Join(err, os.WriteFile(file+".new", text, 0o600), os.Rename(file+".new", file+".json"))
}
