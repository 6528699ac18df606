package capability

import "golang.org/x/sys/unix"

// openWithoutLinks opens an absolute path and fails if any element is a symlink.
func openWithoutLinks(path string, flag int, perm uint32) (int, error) {
	return unix.Open(path, flag&^unix.O_NOFOLLOW|unix.O_NOFOLLOW_ANY, perm)
}
