// Package discovery turns the arguments of `avril test` into a sorted list of files.
package discovery

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// ErrNoFiles says that there is nothing to run.
var ErrNoFiles = errors.New("No test files found") //nolint:revive,staticcheck // The wording is specified.

// File is a test file.
type File struct {
	// Entry is an absolute path or a URL.
	Entry string
	// Real is Entry without symlinks, as module graphs know it.
	Real string
}

// Result is what the arguments came to.
type Result struct {
	// Files is sorted, and holds each file once however it was reached.
	Files []File
	// Unreadable has an error for each folder that a walk could not enter.
	Unreadable []error

	// empty holds the arguments that are folders without a test.
	empty []string
	// passedOver holds the files that only Node's patterns match.
	passedOver []File
}

// Find resolves files, folders, globs and URLs against cwd, which it walks when there are none.
// The result is never nil.
func Find(args []string, cwd string) (*Result, error) {
	r := new(Result)
	var unmatched []string
	if len(args) == 0 {
		args = []string{cwd}
	}
	for _, arg := range args {
		if matched, err := r.add(arg, cwd); err != nil {
			return r, err
		} else if !matched {
			unmatched = append(unmatched, arg)
		}
	}
	r.Files = sortedUnique(r.Files)
	if len(unmatched) > 0 {
		return r, fmt.Errorf("%w for %s", ErrNoFiles, quoteAll(unmatched))
	}
	if len(r.empty) > 0 {
		return r, fmt.Errorf("%w in %s (they are named like test.ts, a_test.ts or a.test.ts)", ErrNoFiles, quoteAll(r.empty))
	}
	return r, nil
}

func quoteAll(args []string) string { return `"` + strings.Join(args, `", "`) + `"` }

// add takes a path that exists as it is, even if it has a glob's characters.
func (r *Result) add(arg, cwd string) (matched bool, err error) {
	if IsURL(arg) {
		r.Files = append(r.Files, File{arg, arg})
		return true, nil
	}
	if arg == "" {
		return false, nil
	}
	path := filepath.Clean(arg)
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG):
		return r.addGlob(path, cwd), nil
	case err != nil:
		return false, err
	case info.IsDir():
		before := len(r.Files)
		if r.walk(path, cwd, nil); len(r.Files) == before {
			r.empty = append(r.empty, arg)
		}
	case info.Mode().IsRegular():
		r.Files = append(r.Files, File{path, realPath(path)})
	default:
		return false, fmt.Errorf("%q is neither a regular file nor a folder", arg)
	}
	return true, nil
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func sortedUnique(files []File) []File {
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Entry, b.Entry) })
	seen := make(map[string]bool, len(files))
	return slices.DeleteFunc(files, func(f File) bool {
		duplicate := seen[f.Real]
		seen[f.Real] = true
		return duplicate
	})
}
