// Package atomicfile replaces files so that a reader sees the old content or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// Write puts data at path, creating its folders. It does not wait for the
// disk, so it suits what is checksummed when read or can be made again.
func Write(path string, data []byte) error { return write(path, data, false) }

// WriteDurable is Write for a user's own file: the data reaches the disk before
// it replaces the old, and the file's mode and a symlink to it are kept.
func WriteDurable(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return write(path, data, true)
}

func write(path string, data []byte, durable bool) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// os.CreateTemp would ignore the umask and leave the file private.
	temp := filepath.Join(dir, ".tmp-"+rand.Text())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if durable {
		if old, missing := os.Stat(path); missing == nil {
			err = errors.Join(err, f.Chmod(old.Mode().Perm()))
		}
		err = errors.Join(err, f.Sync())
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
