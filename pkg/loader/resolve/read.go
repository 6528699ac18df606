package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"unsafe"

	"golang.org/x/sys/unix"
)

// maxFileSize is a little under the longest string that V8 can hold.
const maxFileSize = 500 << 20

// ReadFile reads a regular file. It costs half the system calls of os.ReadFile, and no FIFO or device can block it.
func ReadFile(path string) (string, error) {
	text, err := readFile(path)
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return text, nil
}

func readFile(path string) (string, error) {
	var fd int
	if err := uninterrupted(func() (err error) {
		fd, err = unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		return err
	}); err != nil {
		return "", err
	}
	defer func() { _ = unix.Close(fd) }()
	var stat unix.Stat_t
	switch err := uninterrupted(func() error { return unix.Fstat(fd, &stat) }); {
	case err != nil:
		return "", err
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return "", errors.New("not a regular file")
	case stat.Size > maxFileSize:
		return "", fmt.Errorf("larger than %d MB", maxFileSize>>20)
	}
	data, filled := make([]byte, stat.Size), 0
	for n := 1; n > 0 && filled < len(data); filled += n {
		if err := uninterrupted(func() (err error) {
			n, err = unix.Read(fd, data[filled:])
			return err
		}); err != nil {
			return "", err
		}
	}
	return unsafe.String(unsafe.SliceData(data), filled), nil
}

// uninterrupted repeats a system call that a signal cut short, as happens on FUSE and network mounts.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
