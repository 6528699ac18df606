package capability

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// maxLinks is Linux's bound on the symlinks in one lookup.
const maxLinks = 40

// resolve walks an absolute path as the kernel does, so ".." after a symlink
// leaves the link's target. Unlike filepath.EvalSymlinks it goes on past
// elements that do not exist, since creating them needs judging too.
// With an error it returns the path at which it stopped.
func resolve(abs string, follow bool) (string, error) {
	done, rest, links := "/", abs, 0
	for rest != "" {
		name, after, more := strings.Cut(rest, "/")
		rest = after
		next := filepath.Join(done, name)
		if name == "" || name == "." || name == ".." || !more && !follow {
			done = next
			continue
		}
		if !more && isStandardStream(done, name) {
			return "/proc/self/fd/" + name, nil
		}
		target, err := os.Readlink(next)
		if err != nil || isAnonymous(next, target) {
			done = next
			continue
		}
		if links++; links > maxLinks {
			return next, syscall.ELOOP
		}
		if filepath.IsAbs(target) {
			done = "/"
		}
		if more {
			target += "/" + rest
		}
		rest = target
	}
	return done, nil
}

// isStandardStream recognises where /dev/stdout and its like lead. They get a
// name of their own, because a flag must mean the same in every worker.
func isStandardStream(dir, name string) bool {
	return (name == "0" || name == "1" || name == "2") && dir == "/proc/"+strconv.Itoa(os.Getpid())+"/fd"
}

// isAnonymous recognises links such as /proc/1/fd/1 -> pipe:[7], whose target is no path.
func isAnonymous(link, target string) bool {
	return within(link, "/proc") && !filepath.IsAbs(target) && strings.Contains(target, ":")
}

// pathsOf returns what a typed path stands for: itself and, if it is a symlink, its target.
func pathsOf(value, cwd string) []string {
	if !filepath.IsAbs(value) {
		value = cwd + "/" + value
	}
	// A link loop leads nowhere, so the place where it stopped is all that it names.
	itself, _ := resolve(value, false)
	target, _ := resolve(value, true)
	if target == itself {
		return []string{itself}
	}
	return []string{itself, target}
}

// within reports that path is dir or lies below it. Both are clean.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}
