package mirror

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/internal/progress"
)

var registryPath = regexp.MustCompile(`^/v2/(.+)/(?:manifests|blobs)/[^/]+$`)

// everyManifest is asked for whatever the client accepts, so that an address has one answer.
var everyManifest = strings.Join([]string{
	string(types.OCIImageIndex), string(types.DockerManifestList), string(types.OCIManifestSchema1), string(types.DockerManifestSchema2), "*/*",
}, ", ")

// fetch follows redirects, and sends nothing of the lab's but the address.
func (m Mirror) fetch(ctx context.Context, address, file string) (scenario.Locked, error) {
	progress.Step(ctx, "downloading %s", address)
	locked := scenario.Locked{URL: address}
	response, err := m.get(ctx, address)
	if err != nil {
		return locked, err
	}
	defer response.Body.Close()
	if scenario.IsAbsence(response.StatusCode) {
		locked.Status = response.StatusCode
		return locked, nil
	} else if response.StatusCode != http.StatusOK {
		return locked, fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	}
	out, err := os.Create(file)
	if err != nil {
		return locked, err
	}
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(out, sum), response.Body)
	locked.SHA256, locked.Type = fmt.Sprintf("%x", sum.Sum(nil)), response.Header.Get("Content-Type")
	return locked, errors.Join(err, out.Close())
}

func (m Mirror) get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // the checksum is of the stored bytes
	client := http.Client{Transport: m.Transport}
	if client.Transport == nil {
		client.Transport = http.DefaultTransport
	}
	if image := registryPath.FindStringSubmatch(request.URL.Path); image != nil {
		request.Header.Set("Accept", everyManifest)
		registry, err := name.NewRegistry(request.URL.Host)
		if err != nil {
			return nil, err
		}
		// Public registries too want a token, which the lab's runtime is then spared.
		scopes := []string{"repository:" + image[1] + ":" + transport.PullScope}
		if client.Transport, err = transport.NewWithContext(ctx, registry, authn.Anonymous, client.Transport, scopes); err != nil {
			return nil, err
		}
	}
	return client.Do(request)
}
