// Package watch picks the test files that a change affects, for --watch and --changed.
package watch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"avril/pkg/discovery"
	"avril/pkg/project"
	"avril/pkg/runner"
)

// graphs maps a test file's entry to the sorted paths that loading it touched.
type graphs map[string][]string

// anyInput stands in a graph for what a computed import may load.
const anyInput = ""

func (g graphs) set(f discovery.File, paths []string) {
	g[f.Entry] = slices.Compact(slices.Sorted(slices.Values(append(paths, f.Entry, f.Real))))
}

func (g graphs) holds(entry, path string) bool {
	_, found := slices.BinarySearch(g[entry], path)
	return found
}

func (g graphs) anyHolds(path string) bool {
	for entry := range g {
		if g.holds(entry, path) {
			return true
		}
	}
	return false
}

// selector knows what depends on what.
type selector struct {
	session *runner.Session
	config  *runner.Config
	graphs  graphs
	// roots are the project's folder, and those of the arguments.
	roots []string
	// outputs are written by the run itself, and so are streams when they are redirected to files.
	outputs []string
	streams []fs.FileInfo
}

func newSelector(session *runner.Session) *selector {
	c := session.Config()
	cwd := c.Options.Cwd
	s := &selector{session: session, config: c, graphs: graphs{}, roots: []string{cwd}}
	if p, err := project.Find(cwd); err == nil { // The run will report a malformed avril.conf.
		s.roots[0] = p.Root
	}
	for _, arg := range c.Paths {
		path, _ := filepath.Abs(arg)
		path, _ = filepath.EvalSymlinks(path)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			s.roots = append(s.roots, path)
		}
	}
	// With --log-dir=. the whole project must not pass for output.
	s.outputs = slices.DeleteFunc(c.Outputs(), func(output string) bool { return within(cwd, output) })
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil {
			s.streams = append(s.streams, info)
		}
	}
	return s
}

// within says whether path is one of dirs, or below one.
func within(path string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
	})
}

// affected returns the files that are new or have a changed path in their graph. Tests also
// reach code by spawning it and fixtures by reading them, so a changed project file that is
// in no graph affects them all, and is returned as stray.
func (s *selector) affected(files []discovery.File, changed []string) (selected []discovery.File, stray string) {
	strays := slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return s.graphs.anyHolds(path) || !s.isInput(path) })
	if strays = notIgnored(s.roots[0], strays); len(strays) > 0 {
		return files, discovery.Display(strays[0], s.config.Options.Cwd)
	}
	if slices.ContainsFunc(changed, func(path string) bool { return s.graphs.anyHolds(path) && s.isInput(path) }) {
		changed = append(slices.Clone(changed), anyInput)
	}
	for _, f := range files {
		if s.graphs[f.Entry] == nil || slices.ContainsFunc(changed, func(path string) bool { return s.graphs.holds(f.Entry, path) }) {
			selected = append(selected, f)
		}
	}
	return selected, ""
}

// isInput says whether tests could depend on a path that no graph holds.
func (s *selector) isInput(path string) bool {
	name := filepath.Base(path)
	if !within(path, s.roots...) || within(path, s.outputs...) || isInstalled(path) || isEditorScratch(name) {
		return false
	}
	// A test file that is in no graph was deleted, is new or is not selected. None matters to the others.
	if discovery.IsTestName(name) {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || !slices.ContainsFunc(s.streams, func(stream fs.FileInfo) bool { return os.SameFile(info, stream) })
}

// isEditorScratch knows the backups, locks and half-saved files of Vim, Emacs, JetBrains and others.
func isEditorScratch(name string) bool {
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return name == "4913" || name == ".DS_Store" || strings.HasPrefix(name, ".#") ||
		slices.ContainsFunc([]string{"~", "#", ".swp", ".swo", ".swx", ".tmp", "___", ".crswap"}, hasSuffix)
}

// runChanged runs what differs from ref. It returns an error when that cannot be told.
func (s *selector) runChanged(found *discovery.Result, ref string) (passed bool, err error) {
	changed, err := changedSince(s.config.Options.Cwd, ref)
	if err != nil {
		return false, fmt.Errorf("--changed: %w", err)
	}
	_ = s.graphs.scan(s.config.Options, found.Files) // Files without a graph run, and report what is wrong.
	files, stray := s.affected(s.config.Shard.Deal(found.Files), changed)
	if stray != "" {
		s.session.Warn("Running every file: " + stray + " changed, and no test imports it")
	}
	return s.session.Run(found, files, "No test files are affected by changes since "+ref), nil
}

// RunChanged is `avril test --changed=ref`. It says whether the run passed.
func RunChanged(session *runner.Session, ref string) (passed bool, err error) {
	found, ok := session.Discover()
	if !ok {
		return false, nil
	}
	return newSelector(session).runChanged(found, ref)
}
