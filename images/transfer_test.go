package images_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/images"
	"github.com/unkind-lab/unkind/images/internal/pack"
)

func anyGateway(ctx context.Context, cache *images.Cache) error {
	_, err := cache.Gateway(ctx, images.Program{Name: "gateway", Source: fstest.MapFS{}})
	return err
}

func TestRefusedImportLeavesTheCacheWhole(t *testing.T) {
	g, cache := emptyCache(t)
	onlyTools(t)
	dir, err := cache.Entry(t.Context(), "thing", nil, fillWith("mine"))
	g.Expect(err).NotTo(HaveOccurred())

	// A whole file with the same entry, but without what this version builds its nodes from.
	_, other := emptyCache(t)
	g.Expect(other.Entry(t.Context(), "thing", nil, fillWith("theirs"))).To(BeADirectory())
	older, entry := filepath.Join(t.TempDir(), "older.zip"), "thing/"+filepath.Base(filepath.Dir(dir))
	about := json.RawMessage(`{"unkind": "v0.0.1", "nodes": [{"Kubernetes": "v1.30.3"}]}`)
	g.Expect(pack.Write(t.Context(), older, filepath.Join(other.Dir, "store"), []string{entry}, about)).To(Succeed())

	for file, says := range map[string]string{
		older: `unkind "v0.0.1" wrote it`,
		putFile(t, filepath.Join(t.TempDir(), "text"), "hello"): "did not write it",
		t.TempDir():                  "not a regular file",
		filepath.Join(dir, "absent"): "no such file",
		"ftp://127.0.0.1/it":         "not an http",
	} {
		_, err := cache.Import(t.Context(), file, "", anyGateway)
		g.Expect(err).To(And(MatchError(images.ErrBadSource), MatchError(ContainSubstring(says))))
		g.Expect(cache.List()).To(ConsistOf(HaveField("Kind", "thing")))
		g.Expect(contentOf(dir, "file")).To(Equal("mine"))
	}
}

func TestExportNamesABadTargetBeforeItBuilds(t *testing.T) {
	g, cache := emptyCache(t)
	onlyTools(t)
	contents := images.Contents{Nodes: []images.NodeSpec{{}}}
	for _, target := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent", "file"), "https://127.0.0.1/it", "oci://it"} {
		g.Expect(cache.Export(t.Context(), target, contents, anyGateway)).To(MatchError(images.ErrBadSource), target)
	}
	g.Expect(cache.Holds(t.Context(), images.NodeSpec{}, anyGateway)).To(BeFalse())
	g.Expect(cache.List()).To(BeEmpty())
}
