package watch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

func git(dir, stdin string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		line, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = fmt.Errorf("git: %s", bytes.TrimPrefix(line, []byte("fatal: ")))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func splitNul(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}

// changedSince lists the files that differ from where HEAD left ref: committed, staged, edited or new.
func changedSince(cwd, ref string) ([]string, error) {
	top, err := git(cwd, "", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	tracked, err := trackedChanges(top, ref)
	if err != nil {
		return nil, err
	}
	untracked, err := git(top, "", "ls-files", "-z", "--others", "--exclude-standard")
	paths := append(splitNul(tracked), splitNul(untracked)...)
	for i, path := range paths {
		paths[i] = filepath.Join(top, path)
	}
	return paths, err
}

func trackedChanges(top, ref string) (string, error) {
	commit, err := git(top, "", "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	if err != nil && ref == "HEAD" { // Nothing is committed yet.
		return git(top, "", "ls-files", "-z")
	} else if err != nil {
		return "", fmt.Errorf("git knows no commit %q (a shallow clone may have to fetch it)", ref)
	}
	// A shallow clone may not reach the fork, and then every difference counts.
	fork, _ := git(top, "", "merge-base", commit, "HEAD")
	return git(top, "", "diff", "-z", "--name-only", "--no-renames", cmp.Or(fork, commit), "--")
}

// notIgnored drops the paths that git ignores. Outside a repository it drops none.
func notIgnored(root string, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	out, _ := git(root, strings.Join(paths, "\x00"), "check-ignore", "-z", "--stdin")
	ignored := map[string]bool{}
	for _, path := range splitNul(out) {
		ignored[path] = true
	}
	var kept []string
	for _, path := range paths {
		if !ignored[path] {
			kept = append(kept, path)
		}
	}
	return kept
}
