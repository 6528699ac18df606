package capability

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// openWithoutLinks opens an absolute path and fails if any element is a symlink.
// It walks with openat because containers and older kernels refuse openat2, and
// os.Root follows links that stay inside, where a denied path may lie.
func openWithoutLinks(path string, flag int, perm uint32) (int, error) {
	// Guests cannot plant links in /proc, and its fd entries open only as links.
	if within(path, "/proc") {
		return openat(unix.AT_FDCWD, path, flag, perm)
	}
	if strings.HasSuffix(path, "/") {
		path += "."
	}
	dir, rest := unix.AT_FDCWD, path[1:]
	for prefix := "/"; ; prefix = "" {
		name, after, more := strings.Cut(rest, "/")
		how := flag
		if more {
			how = unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC
		}
		fd, err := openat(dir, prefix+name, how|unix.O_NOFOLLOW, perm)
		if dir != unix.AT_FDCWD {
			_ = unix.Close(dir)
		}
		if err != nil || !more {
			return fd, err
		}
		dir, rest = fd, after
	}
}

func openat(dir int, name string, flag int, perm uint32) (int, error) {
	for {
		if fd, err := unix.Openat(dir, name, flag, perm); !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}
