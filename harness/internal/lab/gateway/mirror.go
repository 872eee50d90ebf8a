package gateway

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"github.com/unkind-lab/unkind/harness/internal/node"
)

// Answer is what the gateway gives for an address of a mirrored host: a local file, or else a status.
type Answer struct {
	URL, Local, Type string
	Status           int
}

// Mirror reaches the part of a gateway that answers for real hosts.
type Mirror struct{ Transport *http.Transport }

// MirrorOf returns a Mirror, which must be closed.
func MirrorOf(gateway node.Node) Mirror { return Mirror{transportTo(gateway)} }

// Close ends the connections that are not in use.
func (m Mirror) Close() { m.Transport.CloseIdleConnections() }

func (m Mirror) call(ctx context.Context, method, path string, query url.Values, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://127.0.0.2:5001"+path+"?"+query.Encode(), body)
	if err != nil {
		return nil, err
	}
	response, err := m.Transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the gateway's mirror: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		said, _ := io.ReadAll(response.Body) // the status will do without
		return nil, fmt.Errorf("the gateway's mirror: %s: %s", response.Status, said)
	}
	return response.Body, nil
}

func (m Mirror) put(ctx context.Context, path string, query url.Values, body io.Reader) error {
	reply, err := m.call(ctx, http.MethodPut, path, query, body)
	if err != nil {
		return err
	}
	return reply.Close()
}

// Put adds an answer, and hands it to any node that waits for it.
func (m Mirror) Put(ctx context.Context, a Answer) error {
	if a.Status != 0 {
		return m.put(ctx, "/answer", url.Values{"url": {a.URL}, "status": {strconv.Itoa(a.Status)}}, nil)
	}
	content, err := os.Open(a.Local)
	if err != nil {
		return err
	}
	defer content.Close()
	return m.put(ctx, "/answer", url.Values{"url": {a.URL}, "type": {a.Type}}, content)
}

// Fail tells the nodes that wait for an address why there is no answer.
func (m Mirror) Fail(ctx context.Context, address string, why error) error {
	return m.put(ctx, "/failure", url.Values{"url": {address}, "why": {why.Error()}}, nil)
}

// Wanted gives the addresses that nodes ask for and the mirror lacks. From its return until ctx ends, those nodes
// wait for Put or Fail; at other times they are refused at once.
func (m Mirror) Wanted(ctx context.Context) (iter.Seq[string], error) {
	reply, err := m.call(ctx, http.MethodGet, "/wanted", nil, nil)
	return func(yield func(string) bool) {
		defer reply.Close()
		for lines := bufio.NewScanner(reply); lines.Scan(); {
			if !yield(lines.Text()) {
				return
			}
		}
	}, err
}

// Unanswered says, by address, why each request that the mirror refused was refused.
func (m Mirror) Unanswered(ctx context.Context) (reasons map[string]string, err error) {
	reply, err := m.call(ctx, http.MethodGet, "/unanswered", nil, nil)
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	err = json.NewDecoder(reply).Decode(&reasons)
	return reasons, err
}
