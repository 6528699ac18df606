package capability

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// pathMax is Linux's bound on the bytes of a path.
const pathMax = 4096

// CheckPath judges Read or Write access to abs, which the caller must not have
// cleaned, after symlinks and ".." are resolved. Without follow, a symlink as
// the last element is itself the subject. It returns the path to operate on.
func (s *Set) CheckPath(kind Kind, abs string, follow bool) (resolved string, err error) {
	return s.state.Load().checkPath(abs, follow, false, kind)
}

// CheckTree is CheckPath without follow for an operation that affects all that
// lies below abs, such as rename: it also fails if anything there is denied.
func (s *Set) CheckTree(kind Kind, abs string) (resolved string, err error) {
	return s.state.Load().checkPath(abs, false, true, kind)
}

// OpenFile is os.OpenFile behind the checks that flag calls for. It opens the
// very path that it judged: a symlink swapped in meanwhile makes it fail.
func (s *Set) OpenFile(abs string, flag int, perm os.FileMode) (*os.File, error) {
	fd, err := s.Open(abs, flag, uint32(perm.Perm()))
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), abs), nil
}

// Open is OpenFile for callers that want the bare descriptor.
func (s *Set) Open(abs string, flag int, mode uint32) (int, error) {
	var kinds []Kind
	access := flag & syscall.O_ACCMODE
	if access != os.O_WRONLY {
		kinds = append(kinds, Read)
	}
	if access != os.O_RDONLY || flag&(os.O_CREATE|os.O_TRUNC|os.O_APPEND) != 0 {
		kinds = append(kinds, Write)
	}
	const exclusive = os.O_CREATE | os.O_EXCL
	follow := flag&syscall.O_NOFOLLOW == 0 && flag&exclusive != exclusive
	st, open := s.state.Load(), openWithoutLinks
	if st.allUnrestricted(kinds) {
		open = syscall.Open
	}
	resolved, err := st.checkPath(abs, follow, false, kinds...)
	if err != nil {
		return -1, err
	}
	for {
		fd, err := open(resolved, flag|syscall.O_CLOEXEC, mode)
		if err == nil {
			return fd, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return -1, &fs.PathError{Op: "open", Path: abs, Err: err}
		}
	}
}

func (st *state) allUnrestricted(kinds []Kind) bool {
	return !slices.ContainsFunc(kinds, func(k Kind) bool { return !st.unrestricted(k) })
}

func (st *state) checkPath(abs string, follow, tree bool, kinds ...Kind) (string, error) {
	if st.allUnrestricted(kinds) {
		return abs, nil
	}
	if !filepath.IsAbs(abs) {
		return "", &fs.PathError{Op: "resolve", Path: abs, Err: syscall.EINVAL}
	}
	if len(abs) >= pathMax {
		return "", &fs.PathError{Op: "resolve", Path: abs, Err: syscall.ENAMETOOLONG}
	}
	path, unresolved := resolve(abs, follow)
	for _, kind := range kinds {
		if err := st.judgePath(kind, path, tree); err != nil {
			return "", err
		}
	}
	if unresolved != nil {
		return "", &fs.PathError{Op: "resolve", Path: abs, Err: unresolved}
	}
	// These endings demand a folder, and the kernel must still see that.
	for _, ending := range []string{"/", "/."} {
		if strings.HasSuffix(abs, ending) && path != "/" {
			return path + ending, nil
		}
	}
	return path, nil
}

func (st *state) judgePath(kind Kind, path string, tree bool) error {
	if isProcessInternal(path) && !st.mayOpenProcess(kind) {
		remedy := "it exposes a whole process; grant it with -A and no --deny flag"
		if len(st.pledges) > 0 {
			remedy = pledgedAway
		}
		return &Denied{kind, path, remedy}
	}
	r := request{kind: kind, resource: path, value: st.shorten(path), covers: holdsPath(path)}
	if tree {
		r.touches = func(r rule) bool {
			return slices.ContainsFunc(r.paths, func(p string) bool { return within(path, p) || within(p, path) })
		}
	}
	return st.judge(r)
}

func holdsPath(path string) func(rule) bool {
	return func(r rule) bool {
		return slices.ContainsFunc(r.paths, func(dir string) bool { return within(path, dir) })
	}
}

// isProcessInternal recognises the files that would turn file access into other kinds.
func isProcessInternal(path string) bool {
	name := filepath.Base(path)
	return within(path, "/proc") && (name == "environ" || name == "mem")
}

// mayOpenProcess says whether what isProcessInternal guards is held anyway:
// reading such a file shows the environment, and writing one can do anything.
func (st *state) mayOpenProcess(kind Kind) bool {
	if kind == Read {
		return st.whole[Env]
	}
	return !slices.Contains(st.whole[:], false)
}

// shorten spells path as a user in the starting folder would.
func (st *state) shorten(path string) string {
	if rel, err := filepath.Rel(st.cwd, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
