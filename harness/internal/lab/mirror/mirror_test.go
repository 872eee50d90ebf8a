package mirror

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/harness/internal/lab/gateway"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/images"
)

// The test server's certificate is for these names.
const site, cdn = "https://example.com", "https://cdn.example.com"

// mirrorOf sends every connection to a local server.
func mirrorOf(t *testing.T, world http.Handler) Mirror {
	server := httptest.NewTLSServer(world)
	t.Cleanup(server.Close)
	local := server.Client().Transport.(*http.Transport)
	local.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	return Mirror{
		Cache: &images.Cache{Dir: t.TempDir()}, Lock: filepath.Join(t.TempDir(), "s.lock"),
		Hosts: []string{"example.com"}, Download: true, Transport: local,
	}
}

func says(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func holding(text string) OmegaMatcher {
	return WithTransform(func(a gateway.Answer) ([]byte, error) { return os.ReadFile(a.Local) }, BeEquivalentTo(text))
}

func TestWhatIsRecordedIsReplayedWithNoServer(t *testing.T) {
	g, world := NewWithT(t), http.NewServeMux()
	world.Handle("example.com/tool", http.RedirectHandler(cdn+"/signed", http.StatusFound))
	world.Handle("cdn.example.com/signed", says("tool"))
	m := mirrorOf(t, world)
	g.Expect(m.Record(t.Context(), site+"/tool")).To(holding("tool"))
	g.Expect(m.Record(t.Context(), site+"/absent")).To(HaveField("Status", http.StatusNotFound))

	m.Download, m.Transport = false, mirrorOf(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("asked") })).Transport
	g.Expect(m.Answers(t.Context(), nil)).To(HaveExactElements(HaveField("Status", http.StatusNotFound), holding("tool")))
	m.Cache = &images.Cache{Dir: t.TempDir()}
	g.Expect(m.Answers(t.Context(), nil)).Error().To(MatchError(images.ErrNeedsDownload))
	g.Expect(m.Answers(t.Context(), []gateway.Answer{{URL: site + "/tool"}})).To(HaveLen(1), "a stand-in needs no download")
}

func TestAChangedDownloadIsRefused(t *testing.T) {
	g, first := NewWithT(t), mirrorOf(t, says("one"))
	g.Expect(first.Record(t.Context(), site+"/f")).To(holding("one"))
	same, changed := mirrorOf(t, says("one")), mirrorOf(t, says("two"))
	same.Lock, changed.Lock = first.Lock, first.Lock
	g.Expect(same.Answers(t.Context(), nil)).To(HaveExactElements(holding("one")))
	g.Expect(changed.Answers(t.Context(), nil)).Error().To(And(MatchError(images.ErrBadSource), MatchError(ContainSubstring("now has the sha256"))))
	g.Expect(changed.Record(t.Context(), site+"/f")).Error().To(MatchError(ContainSubstring("now has the sha256")))
}

func TestSomeRequestsAreNeverRecorded(t *testing.T) {
	g := NewWithT(t)
	m := mirrorOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	for address, why := range map[string]string{
		cdn + "/f":                           "not among gateway.hosts",
		site + ":8443/f":                     "not among gateway.hosts",
		site + "/f?token=Zk3qPw81LmNv72xYtR": "holds a credential",
		site + "/f":                          "503",
	} {
		g.Expect(m.Record(t.Context(), address)).Error().To(MatchError(ContainSubstring(why)))
	}
	g.Expect(m.Lock).NotTo(BeAnExistingFile())
}

func TestARegistrysTokenIsFetchedForTheLab(t *testing.T) {
	g, world := NewWithT(t), http.NewServeMux()
	world.Handle("/token", says(`{"token": "pass"}`))
	world.HandleFunc("/v2/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer pass" {
			w.Header().Set("WWW-Authenticate", `Bearer realm="`+site+`/token",service="example.com"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/vnd.oci.image.index.v1+json")
		says("{}")(w, r)
	})
	g.Expect(mirrorOf(t, world).Record(t.Context(), site+"/v2/team/app/manifests/1")).
		To(And(holding("{}"), HaveField("Type", "application/vnd.oci.image.index.v1+json")))
}

func TestLabsThatRecordAtOnceLoseNothing(t *testing.T) {
	g, m := NewWithT(t), mirrorOf(t, says("same"))
	var labs sync.WaitGroup
	for index := range 12 {
		labs.Go(func() {
			if _, err := m.Record(t.Context(), fmt.Sprintf("%s/%d", site, index/2)); err != nil {
				t.Error(err)
			}
		})
	}
	labs.Wait()
	g.Expect(scenario.LoadLock(m.Lock)).To(HaveField("Downloads", HaveLen(6)))
}
