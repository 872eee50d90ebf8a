package node

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Upload copies a local file or folder to an absolute path on the node. A mode other than zero is given to a single file.
func Upload(ctx context.Context, n Node, local, remote string, mode fs.FileMode) error {
	return send(n, local, path.Base(remote), mode, func(archive io.Reader) error { return Extract(ctx, n, path.Dir(remote), archive) })
}

// send hands extract an archive that holds a local file or folder under a name.
func send(n Node, local, name string, mode fs.FileMode, extract func(io.Reader) error) error {
	local, err := filepath.EvalSymlinks(local)
	if err != nil {
		return err
	}
	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := pack(writer, local, name, mode)
		writer.CloseWithError(err)
		packed <- err
	}()
	err = extract(reader)
	reader.Close()
	if packErr := <-packed; packErr != nil && !errors.Is(packErr, io.ErrClosedPipe) {
		return fmt.Errorf("copying %s to %s: %w", local, n.Name(), packErr)
	}
	return err
}

func pack(w io.Writer, root, name string, mode fs.FileMode) error {
	archive := tar.NewWriter(w)
	err := filepath.Walk(root, func(file string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		target, _ := os.Readlink(file) // empty for all but a link
		header, err := tar.FileInfoHeader(info, target)
		if err != nil {
			return err
		}
		header.Name = name + filepath.ToSlash(file[len(root):])
		header.Uid, header.Gid, header.Uname, header.Gname = 0, 0, "", ""
		if mode != 0 && file == root && !info.IsDir() {
			header.Mode = int64(mode)
		}
		if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
			return err
		}
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		defer content.Close()
		_, err = io.Copy(archive, content)
		return err
	})
	return errors.Join(err, archive.Close())
}
