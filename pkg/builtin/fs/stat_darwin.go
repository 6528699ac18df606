package fs

import "golang.org/x/sys/unix"

func (s *status) ofPath(path string, follow bool) error {
	if follow {
		return s.from(func(st *unix.Stat_t) error { return unix.Stat(path, st) })
	}
	return s.from(func(st *unix.Stat_t) error { return unix.Lstat(path, st) })
}

func (s *status) ofFile(fd int) error {
	return s.from(func(st *unix.Stat_t) error { return unix.Fstat(fd, st) })
}

func (s *status) from(call func(*unix.Stat_t) error) error {
	var st unix.Stat_t
	err := call(&st)
	*s = status{
		int64(st.Dev), int64(st.Mode), int64(st.Nlink), int64(st.Uid), int64(st.Gid),
		int64(st.Rdev), int64(st.Blksize), int64(st.Ino), st.Size, st.Blocks,
		st.Atim.Sec, st.Atim.Nsec, st.Mtim.Sec, st.Mtim.Nsec, st.Ctim.Sec, st.Ctim.Nsec, st.Btim.Sec, st.Btim.Nsec,
	}
	return err
}
