package fs

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// status is dev, mode, nlink, uid, gid, rdev, blksize, ino, size and blocks, and then
// seconds and nanoseconds for each of atime, mtime, ctime and birthtime.
type status [18]int64

// store fills the guest's scratch space with each field as a float, and then with each as an integer.
func (s *status) store(out []byte) {
	for i, field := range s {
		binary.NativeEndian.PutUint64(out[8*i:], math.Float64bits(float64(field)))
		binary.NativeEndian.PutUint64(out[8*(len(s)+i):], uint64(field))
	}
}

// statAs makes the op that judges by kind. The op reports false
// for a missing file when quiet, which saves the making of an exception.
func statAs(kind capability.Kind) func(*op.Host, string, bool, bool, []byte) (bool, error) {
	return func(h *op.Host, path string, follow, quiet bool, out []byte) (bool, error) {
		return stat(h, kind, path, follow, quiet, out)
	}
}

func stat(h *op.Host, kind capability.Kind, path string, follow, quiet bool, out []byte) (bool, error) {
	call := "lstat"
	if follow {
		call = "stat"
	}
	var s status
	err := onPath(h, kind, call, path, follow, func(path string) error { return s.ofPath(path, follow) })
	if quiet && (errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ENOTDIR)) {
		return false, nil
	}
	s.store(out)
	return true, err
}

func fstat(h *op.Host, fd op.Handle, out []byte) error {
	var s status
	err := onFile(h, "fstat", fd, func(_ *File, fd int) error { return s.ofFile(fd) })
	s.store(out)
	return err
}

// FileSystem is the result of statfs.
type FileSystem struct {
	Type, Bsize                         int64
	Blocks, Bfree, Bavail, Files, Ffree uint64
}

func statfs(h *op.Host, path string) (FileSystem, error) {
	var s unix.Statfs_t
	err := onPath(h, capability.Read, "statfs", path, true, func(path string) error { return unix.Statfs(path, &s) })
	//nolint:unconvert // the fields' types differ between systems
	return FileSystem{int64(s.Type), int64(s.Bsize), s.Blocks, s.Bfree, s.Bavail, s.Files, s.Ffree}, err
}

// access reports false for any system error when quiet. A denial is never quiet.
func access(h *op.Host, path string, mode uint32, quiet bool) (bool, error) {
	err := onPath(h, capability.Read, "access", path, true, func(path string) error { return unix.Access(path, mode) })
	if _, isSystem := errors.AsType[syscall.Errno](err); isSystem && quiet {
		return false, nil
	}
	return true, err
}

// readdir returns one string, which crosses faster than many: entries end with a slash,
// and each starts with a digit for its type, one of the UV_DIRENT constants.
func readdir(h *op.Host, path string) (string, error) {
	fd, err := openFD(h, path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return "", failed(err, "scandir", path)
	}
	dir := os.NewFile(uintptr(fd), h.Abs(path))
	defer func() { _ = dir.Close() }()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	types := [...]os.FileMode{0, os.ModeDir, os.ModeSymlink, os.ModeNamedPipe, os.ModeSocket, os.ModeDevice | os.ModeCharDevice, os.ModeDevice}
	var listing strings.Builder
	for _, entry := range entries {
		listing.WriteByte(byte('1' + slices.Index(types[:], entry.Type())))
		listing.WriteString(entry.Name())
		listing.WriteByte('/')
	}
	return listing.String(), failed(err, "scandir", path)
}

func readlink(h *op.Host, path string) (target string, err error) {
	err = onPath(h, capability.Read, "readlink", path, false, func(path string) (err error) {
		target, err = os.Readlink(path)
		return err
	})
	return target, err
}

func realpath(h *op.Host, path string) (resolved string, err error) {
	err = onPath(h, capability.Read, "realpath", path, true, func(path string) (err error) {
		// The kernel's verdict comes first: EvalSymlinks has no code for a loop.
		if err = unix.Access(path, unix.F_OK); err == nil {
			resolved, err = filepath.EvalSymlinks(path)
		}
		return err
	})
	return resolved, err
}
