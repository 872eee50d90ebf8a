package debian

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/unkind-lab/unkind/images/internal/pins"
	"github.com/unkind-lab/unkind/images/internal/tree"
	"github.com/unkind-lab/unkind/internal/run"
)

// Index is the file in which apt looks up the packages of a flat repository.
const Index = "Packages"

// Repository makes dir a flat, unsigned apt repository of the packages and all that they depend on.
func Repository(ctx context.Context, set pins.Debian, dir string) error {
	debs, err := download(ctx, set, dir)
	defer os.RemoveAll(debs)
	if err != nil {
		return err
	}
	files, err := os.ReadDir(debs)
	if err != nil {
		return err
	}
	var index strings.Builder
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".deb" {
			continue
		}
		// apt's own escape of an epoch's colon would be undone on the way back.
		deb := filepath.Join(dir, strings.ReplaceAll(file.Name(), "%3a", "."))
		if err := os.Rename(filepath.Join(debs, file.Name()), deb); err != nil {
			return err
		}
		entry, err := describe(ctx, deb)
		if err != nil {
			return err
		}
		index.WriteString(entry)
	}
	return os.WriteFile(filepath.Join(dir, Index), []byte(index.String()), 0o644)
}

func describe(ctx context.Context, deb string) (string, error) {
	fields, err := run.Output(ctx, "dpkg-deb", "--field", deb)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(deb)
	if err != nil {
		return "", err
	}
	sum, err := tree.Sum(deb)
	return fmt.Sprintf("%s\nFilename: ./%s\nSize: %d\nSHA256: %s\n\n", fields, info.Name(), info.Size(), sum), err
}
