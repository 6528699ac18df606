package fs

import "golang.org/x/sys/unix"

func (s *status) ofPath(path string, follow bool) error {
	if follow {
		return s.statx(unix.AT_FDCWD, path, 0)
	}
	return s.statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW)
}

func (s *status) ofFile(fd int) error { return s.statx(fd, "", unix.AT_EMPTY_PATH) }

func (s *status) statx(dir int, path string, flags int) error {
	var x unix.Statx_t
	err := unix.Statx(dir, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &x)
	*s = status{
		int64(unix.Mkdev(x.Dev_major, x.Dev_minor)), int64(x.Mode), int64(x.Nlink), int64(x.Uid), int64(x.Gid),
		int64(unix.Mkdev(x.Rdev_major, x.Rdev_minor)), int64(x.Blksize), int64(x.Ino), int64(x.Size), int64(x.Blocks),
		x.Atime.Sec, int64(x.Atime.Nsec), x.Mtime.Sec, int64(x.Mtime.Nsec),
		x.Ctime.Sec, int64(x.Ctime.Nsec), x.Btime.Sec, int64(x.Btime.Nsec),
	}
	return err
}
