package gateway

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/unkind-lab/unkind/harness/internal/node"
)

// placeLayers puts an image's layers where the registry keeps them. A push then finds them there, and sends only the rest.
func placeLayers(ctx context.Context, disk node.Disk, image v1.Image) error {
	layers, err := image.Layers()
	if err != nil {
		return err
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(packLayers(writer, layers)) }()
	return disk.Unpack(ctx, reader)
}

func packLayers(w io.Writer, layers []v1.Layer) error {
	archive := tar.NewWriter(w)
	for _, layer := range layers {
		digest, errDigest := layer.Digest()
		size, errSize := layer.Size()
		if err := errors.Join(errDigest, errSize); err != nil {
			return err
		}
		header := tar.Header{Name: path.Join(blobsPath[1:], digest.Algorithm, digest.Hex), Mode: 0o600, Size: size}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		content, err := layer.Compressed()
		if err != nil {
			return err
		}
		_, err = io.Copy(archive, content)
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return archive.Close()
}
