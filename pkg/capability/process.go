package capability

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// CheckEnv judges reading or setting a variable. A rule that ends in * names a prefix.
func (s *Set) CheckEnv(name string) error {
	st := s.state.Load()
	if st.whole[Env] {
		return nil
	}
	return st.judge(request{kind: Env, resource: name, value: name, covers: func(r rule) bool {
		prefix, wild := strings.CutSuffix(r.typed, "*")
		return r.typed == name || wild && strings.HasPrefix(name, prefix)
	}})
}

// CheckRun judges starting the program that the guest called name and that was
// found at the absolute resolvedPath, which is empty when it was not found.
// A grant by name means the program that avril's own PATH finds, so changing
// PATH or the working directory cannot put another in its place.
func (s *Set) CheckRun(name, resolvedPath string) error {
	st := s.state.Load()
	if st.whole[Run] {
		return nil
	}
	r := request{kind: Run, resource: name, value: name, covers: func(r rule) bool { return r.typed == name }}
	if resolvedPath == "" {
		return st.judge(r)
	}
	paths := pathsOf(resolvedPath, st.cwd)
	// A link to a granted program is not granted: busybox and its like act on the name they are called by.
	r.covers = holdsPath(paths[0])
	r.touches = func(r rule) bool {
		return r.typed == filepath.Base(name) || slices.ContainsFunc(paths, func(p string) bool { return holdsPath(p)(r) })
	}
	if !slices.Contains(programPaths(name, st.cwd), paths[0]) {
		r.resource, r.value = paths[0], paths[0]
	}
	return st.judge(r)
}

func programPaths(value, cwd string) []string {
	if !strings.Contains(value, "/") {
		found, err := exec.LookPath(value)
		if err != nil {
			return nil
		}
		value = found
	}
	return pathsOf(value, cwd)
}
