package fs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
	"avril/pkg/op"
)

func openFD(h *op.Host, path string, flags int, mode uint32) (int, error) {
	if path == "" {
		return -1, failed(syscall.ENOENT, "open", path)
	}
	fd, err := h.Caps.Open(h.Abs(path), flags, mode)
	return fd, failed(err, "open", path)
}

func isRegular(st *unix.Stat_t) bool { return st.Mode&unix.S_IFMT == unix.S_IFREG }

func waitsForPeer(st *unix.Stat_t) bool { return !isRegular(st) && st.Mode&unix.S_IFMT != unix.S_IFDIR }

// keep hands a descriptor that was opened by path to the guest.
func keep(h *op.Host, fd int, path string) op.Handle {
	var st unix.Stat_t
	_ = unix.Fstat(fd, &st)
	return h.Add(&File{File: os.NewFile(uintptr(fd), path), path: h.Abs(path), blocks: waitsForPeer(&st)})
}

// Inherit takes over a descriptor that the parent process passed, and leaves its flags alone.
func Inherit(fd int) *File {
	return &File{File: os.NewFile(uintptr(fd), fmt.Sprint("descriptor ", fd)), blocks: true}
}

// outputNamed gives 1 or 2 for a path that means a test's own output, which is not the worker's.
func outputNamed(h *op.Host, path string) op.Handle {
	switch {
	case h.Testing && (path == "/dev/stdout" || path == "/dev/fd/1"):
		return 1
	case h.Testing && (path == "/dev/stderr" || path == "/dev/fd/2"):
		return 2
	}
	return 0
}

func open(h *op.Host, path string, flags int, mode uint32) (op.Handle, error) {
	if output := outputNamed(h, path); output != 0 {
		return output, nil
	}
	fd, err := openFD(h, path, flags, mode)
	if err != nil {
		return 0, err
	}
	return keep(h, fd, path), nil
}

// pathMayBlock recognises FIFOs and devices. A path that cannot be examined is left for its opening to report.
func pathMayBlock(h *op.Host, path string) bool {
	resolved, err := judge(h, capability.Read, path, true)
	if err != nil {
		resolved, err = judge(h, capability.Write, path, true)
	}
	var st unix.Stat_t
	return err == nil && unix.Stat(resolved, &st) == nil && waitsForPeer(&st)
}

// readSmall reads a whole file into the guest's scratch space and returns its size.
// A file that does not fit, or does not know its size, stays open: the result is then minus its handle.
func readSmall(h *op.Host, path string, scratch []byte) (int, error) {
	fd, err := openFD(h, path, os.O_RDONLY, 0)
	if err != nil {
		return 0, err
	}
	var st unix.Stat_t
	if unix.Fstat(fd, &st) == nil && isRegular(&st) && st.Size > 0 && st.Size < int64(len(scratch)) {
		if n, _ := unix.Pread(fd, scratch, 0); int64(n) == st.Size {
			return n, unix.Close(fd)
		}
	}
	return -int(keep(h, fd, path)), nil
}

func writeWhole(h *op.Host, path string, data []byte, flags int, mode uint32, flush bool) error {
	if output := outputNamed(h, path); output != 0 {
		return h.Write(int(output), data)
	}
	fd, err := openFD(h, path, flags, mode)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), path)
	if _, err = file.Write(data); err == nil && flush {
		err = file.Sync()
	}
	return failed(errors.Join(err, file.Close()), "write")
}

func copyFile(h *op.Host, from, to string, exclusive bool) error {
	return failed(copyContents(h, from, to, exclusive), "copyfile", from, to)
}

func copyContents(h *op.Host, from, to string, exclusive bool) (err error) {
	in, err := openFD(h, from, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	source := os.NewFile(uintptr(in), from)
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return syscall.EISDIR
	}
	flags := os.O_WRONLY | os.O_CREATE
	if exclusive {
		flags |= os.O_EXCL
	}
	out, err := openFD(h, to, flags, uint32(info.Mode().Perm()))
	if err != nil {
		return err
	}
	target := os.NewFile(uintptr(out), to)
	defer func() { err = errors.Join(err, target.Close()) }()
	// Truncating waits until it is known that this would not destroy the source.
	existing, err := target.Stat()
	if err != nil || os.SameFile(info, existing) {
		return err
	}
	if existing.Mode().IsRegular() {
		if err = errors.Join(target.Truncate(0), target.Chmod(info.Mode())); err != nil {
			return err
		}
	}
	_, err = io.Copy(target, source)
	return err
}
