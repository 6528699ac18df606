package fs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// File is an open descriptor. Its handle is what guests know as its number.
type File struct {
	*os.File
	// path is empty for a pipe.
	path   string
	blocks bool
}

// NewFile takes over a regular file.
func NewFile(file *os.File) *File { return &File{File: file, path: file.Name()} }

// IsPipe reports that f has no path.
func (f *File) IsPipe() bool { return f.path == "" }

func (f *File) String() string {
	if f.IsPipe() {
		return f.Name()
	}
	return fmt.Sprintf("file %q", f.Name())
}

// noInput is the standard input of tests.
var noInput = sync.OnceValues(func() (*os.File, error) { return os.Open(os.DevNull) })

// Standard returns descriptor 0, 1 or 2 as a guest sees it. What it writes goes through Host.Write instead.
func Standard(h *op.Host, fd op.Handle) (*os.File, error) {
	if h.Testing {
		return noInput()
	}
	return [...]*os.File{os.Stdin, os.Stdout, os.Stderr}[fd], nil
}

func isStandard(fd op.Handle) bool { return fd >= 0 && fd <= 2 }

func fileOf(h *op.Host, fd op.Handle) (*File, error) {
	if isStandard(fd) {
		file, err := Standard(h, fd)
		return &File{File: file, blocks: fd == 0}, err
	}
	if file, err := op.Get[*File](h, fd); err == nil {
		return file, nil
	}
	return nil, syscall.EBADF
}

// onFile runs one system call on the descriptor itself, which cannot be closed meanwhile.
func onFile(h *op.Host, call string, fd op.Handle, do func(*File, int) error) error {
	file, err := fileOf(h, fd)
	if err != nil {
		return failed(err, call)
	}
	raw, err := file.SyscallConn()
	if err == nil && raw.Control(func(fd uintptr) { err = do(file, int(fd)) }) != nil {
		err = syscall.EBADF
	}
	return failed(err, call)
}

// alterFile is onFile for the calls that the kernel allows even on a descriptor opened for reading.
func alterFile(h *op.Host, call string, fd op.Handle, do func(int) error) error {
	return onFile(h, call, fd, func(file *File, fd int) error {
		if file.IsPipe() {
			return syscall.EPERM
		}
		if _, err := h.Caps.CheckPath(capability.Write, file.path, true); err != nil {
			return err
		}
		return do(fd)
	})
}

func mayBlock(h *op.Host, fd op.Handle) bool {
	file, err := fileOf(h, fd)
	return err == nil && file.blocks
}

// read takes a negative position for the file's own. It returns 0 at the end.
func read(h *op.Host, fd op.Handle, into []byte, position int64) (n int, err error) {
	file, err := fileOf(h, fd)
	if err == nil && position < 0 {
		n, err = file.Read(into)
	} else if err == nil {
		n, err = file.ReadAt(into, position)
	}
	if errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, failed(err, "read")
}

// readFull leaves nothing of what into held before: what the file does not fill is cleared.
func readFull(h *op.Host, fd op.Handle, into []byte) (n int, err error) {
	for count := -1; count != 0 && n < len(into) && err == nil; n += count {
		count, err = read(h, fd, into[n:], -1)
	}
	clear(into[n:])
	return n, err
}

var chunks = sync.Pool{New: func() any { return new([PipeCapacity]byte) }}

func readAsync(h *op.Host, fd op.Handle, limit int, position int64) ([]byte, error) {
	chunk := chunks.Get().(*[PipeCapacity]byte)
	defer chunks.Put(chunk)
	n, err := read(h, fd, chunk[:min(limit, PipeCapacity)], position)
	return bytes.Clone(chunk[:n]), err
}

func write(h *op.Host, fd op.Handle, data []byte, position int64) (n int, err error) {
	if fd == 1 || fd == 2 {
		return len(data), h.Write(int(fd), data)
	}
	if position >= 0 {
		// os.File's WriteAt refuses a file opened for appending.
		err = onFile(h, "write", fd, func(_ *File, fd int) (err error) {
			n, err = unix.Pwrite(fd, data, position)
			return err
		})
		return n, err
	}
	file, err := fileOf(h, fd)
	if err == nil {
		n, err = file.Write(data)
	}
	return n, failed(err, "write")
}

func closeFile(h *op.Host, fd op.Handle) error {
	if isStandard(fd) {
		return nil
	}
	if _, err := fileOf(h, fd); err != nil {
		return failed(err, "close")
	}
	return failed(h.Remove(fd).Close(), "close")
}

func ftruncate(h *op.Host, fd op.Handle, size int64) error {
	return onFile(h, "ftruncate", fd, func(_ *File, fd int) error {
		return unix.Ftruncate(fd, size)
	})
}

func fsync(h *op.Host, fd op.Handle) error {
	return onFile(h, "fsync", fd, func(_ *File, fd int) error { return unix.Fsync(fd) })
}

func fchmod(h *op.Host, fd op.Handle, mode uint32) error {
	return alterFile(h, "fchmod", fd, func(fd int) error { return unix.Fchmod(fd, mode) })
}

func fchown(h *op.Host, fd op.Handle, uid, gid int) error {
	return alterFile(h, "fchown", fd, func(fd int) error { return unix.Fchown(fd, uid, gid) })
}

func futimes(h *op.Host, fd op.Handle, accessed, modified float64) error {
	times := []unix.Timeval{unix.NsecToTimeval(nanoseconds(accessed)), unix.NsecToTimeval(nanoseconds(modified))}
	return alterFile(h, "futime", fd, func(fd int) error { return unix.Futimes(fd, times) })
}
