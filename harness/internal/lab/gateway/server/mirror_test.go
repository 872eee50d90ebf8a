package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

type mirrorUnderTest struct {
	*mirror
	g       Gomega
	control *httptest.Server
}

func startMirror(t *testing.T) mirrorUnderTest {
	g, names := NewWithT(t), resolver{settings: t.TempDir()}
	g.Expect(os.WriteFile(filepath.Join(names.settings, "mirrored"), []byte("get.example *.cdn.example"), 0o600)).To(Succeed())
	own := http.NewServeMux()
	own.HandleFunc("/v2/own/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "own") })
	m := newMirror(t.TempDir(), names.mirrors, own)
	control := httptest.NewServer(m.control())
	t.Cleanup(control.Close)
	return mirrorUnderTest{m, g, control}
}

func (m mirrorUnderTest) request(method, address string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	m.ServeHTTP(reply, httptest.NewRequest(method, address, nil))
	return reply
}

func (m mirrorUnderTest) tell(ctx context.Context, method, path string, query url.Values, body string) *http.Response {
	request, err := http.NewRequestWithContext(ctx, method, m.control.URL+path+"?"+query.Encode(), strings.NewReader(body))
	m.g.Expect(err).NotTo(HaveOccurred())
	response, err := m.control.Client().Do(request)
	m.g.Expect(response, err).To(HaveHTTPStatus(http.StatusOK))
	return response
}

func TestTheMirrorReplaysAndNamesWhatItLacks(t *testing.T) {
	m := startMirror(t)
	m.tell(t.Context(), "PUT", "/answer", url.Values{"url": {"https://a.cdn.example/f?v=1"}, "type": {"text/x-own"}}, "content")
	m.tell(t.Context(), "PUT", "/answer", url.Values{"url": {"http://get.example/gone"}, "status": {"410"}}, "")
	m.g.Expect(m.request("GET", "https://A.cdn.example:443/f?v=1")).
		To(And(HaveHTTPBody("content"), HaveHTTPHeaderWithValue("Content-Type", "text/x-own")))
	m.g.Expect(m.request("GET", "http://get.example/gone")).To(HaveHTTPStatus(http.StatusGone))
	m.g.Expect(m.request("GET", "https://get.example/v2/own/manifests/1")).To(HaveHTTPBody("own"))
	for _, refused := range [][2]string{
		{"GET", "https://a.cdn.example/f?v=2"}, {"POST", "https://a.cdn.example/f?v=1"}, {"GET", "https://other.example/f"},
	} {
		m.g.Expect(m.request(refused[0], refused[1])).To(HaveHTTPStatus(http.StatusNotFound))
	}
	m.g.Expect(m.tell(t.Context(), "GET", "/unanswered", nil, "")).To(HaveHTTPBody(MatchJSON(`{
		"https://a.cdn.example/f?v=1": "a mirror takes no POST", "https://a.cdn.example/f?v=2": "it is not in the lock file"}`)))
}

func TestANodeWaitsOnlyWhileUnkindRecords(t *testing.T) {
	m := startMirror(t)
	listening, leave := context.WithCancel(t.Context())
	defer leave()
	wanted := bufio.NewReader(m.tell(listening, "GET", "/wanted", nil, "").Body)
	ask := func(address string) <-chan *httptest.ResponseRecorder {
		reply := make(chan *httptest.ResponseRecorder, 1)
		go func() { reply <- m.request("GET", address) }()
		m.g.Expect(wanted.ReadString('\n')).To(Equal(address + "\n"))
		return reply
	}
	recorded, failed, abandoned := ask("https://get.example/a"), ask("https://get.example/b"), ask("https://get.example/c")
	m.tell(t.Context(), "PUT", "/answer", url.Values{"url": {"https://get.example/a"}}, "fetched")
	m.g.Expect(<-recorded).To(HaveHTTPBody("fetched"))
	m.tell(t.Context(), "PUT", "/failure", url.Values{"url": {"https://get.example/b"}, "why": {"it answered 503"}}, "")
	m.g.Expect(<-failed).To(HaveHTTPBody(ContainSubstring("it answered 503")))
	leave()
	m.g.Expect(<-abandoned).To(HaveHTTPBody(ContainSubstring("not in the lock file")))
	m.g.Expect(m.request("GET", "https://get.example/d")).To(HaveHTTPBody(ContainSubstring("not in the lock file")))
}
