package scenario

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/unkind-lab/unkind/internal/property"
)

func TestALockReadsBackHoweverItIsSaved(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		g, one := NewWithT(t), Locked{
			URL:    "https://get.example/" + rapid.StringMatching(`[a-z0-9/:@,'*&=!_.~-]{0,30}`).Draw(t, "path"),
			SHA256: rapid.StringMatching(`[0-9]{64}|[0-9a-f]{64}`).Draw(t, "sum"),
			Type:   rapid.StringMatching(`([a-z*]+/[a-z+.*]+(; charset="?utf-8"?)?)?`).Draw(t, "type"),
		}
		text, err := Lock{Downloads: []Locked{one}}.Text("s.lock")
		g.Expect(err).NotTo(HaveOccurred())
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
		g.Expect(err).NotTo(HaveOccurred())
		for _, saved := range [][]byte{text, wide, []byte("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n"))} {
			g.Expect(parseLock(saved, "s.lock")).To(HaveField("Downloads", Equal([]Locked{one})))
		}
	})
}

func TestABadLockNamesItsLine(t *testing.T) {
	const head = "schema: unkind.lock/v1\ndownloads:\n- {url: 'https://a.example/', status: 404}\n"
	for text, want := range map[string]string{
		"schema: unkind.lock/v2\n":                            "s.lock:1: the schema",
		head + "- {url: 'https://a.example/', status: 404}\n": "s.lock:4: \"https://a.example/\" is listed twice",
		head + "- {url: 'https://b.example/'}\n":              "s.lock:4: a download has either",
		head + "- {url: 'https://b.example/', status: 500}\n": "s.lock:4: the status is 404 or 410",
		head + "- {url: 'https://b.example/', sha256: abc}\n": "s.lock:4: sha256 must be",
		head + "- {url: b.example, status: 404}\n":            "s.lock:4: \"b.example\" is not an http",
	} {
		NewWithT(t).Expect(parseLock([]byte(text), "s.lock")).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestAReleasedLockOpens(t *testing.T) {
	NewWithT(t).Expect(LoadLock("../../../fixtures/v1/downloads.lock")).To(HaveField("Downloads", ContainElement(And(
		HaveField("URL", "https://get.example.com/latest"), HaveField("SHA256", HaveLen(64)), HaveField("Type", HavePrefix("text/plain"))))))
}
