package watch

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"

	"avril/pkg/discovery"
	"avril/pkg/packages"
	"avril/pkg/project"
	"avril/pkg/report"
	"avril/pkg/runner"
)

// loop is the state of --watch.
type loop struct {
	*selector
	tree *tree
	// found is nil when files came or went, or discovery failed.
	found *discovery.Result
	// ran lists the files of the current run, and crashed those whose graph died with a worker.
	ran, crashed []discovery.File
	// written holds the files that the tests themselves seem to write.
	written map[string]bool
	// digests holds the content of the modules that changed while tests ran.
	digests map[string][sha256.Size]byte
}

// Watch is `avril test --watch`. It returns when the session is over. With a ref, the first run is that of --changed.
func Watch(session *runner.Session, ref string) error {
	l := &loop{selector: newSelector(session), written: map[string]bool{}, digests: map[string][sha256.Size]byte{}}
	var err error
	if l.tree, err = newTree(func(dir string) bool {
		return discovery.IsSkipped(filepath.Base(dir)) || within(dir, l.outputs...)
	}); err != nil {
		return err
	}
	defer l.tree.close()
	for _, root := range l.roots {
		l.tree.watch(root, true)
	}
	session.KeepWarm, session.Observe, session.Ran = true, l.observe, l.afterFiles
	if err := l.firstRun(ref); err != nil {
		return err
	}
	for ran := true; !session.Over(); {
		if err := l.tree.failure(); err != nil {
			session.Warn("warning: --watch: " + err.Error())
		}
		if ran {
			session.Warn("Watching for changes. Press Ctrl-C to stop.")
		}
		session.Await(l.tree.Ready)
		ran = !session.Over() && l.rerun()
	}
	return nil
}

func (l *loop) discover() bool {
	if l.found == nil {
		if found, ok := l.session.Discover(); ok {
			l.found = found
		}
	}
	return l.found != nil
}

func (l *loop) firstRun(ref string) (err error) {
	switch {
	case !l.discover():
	case ref != "":
		l.ran = l.found.Files
		l.tree.setRunning(true)
		_, err = l.runChanged(l.found, ref)
	default:
		l.run(l.config.Shard.Deal(l.found.Files))
	}
	return err
}

func (l *loop) run(files []discovery.File) {
	// A file that --bail leaves out has no graph, and so runs next time.
	for _, f := range files {
		delete(l.graphs, f.Entry)
	}
	l.tree.setRunning(true)
	l.session.Run(l.found, files, "No test files are in this shard")
}

func (l *loop) observe(f discovery.File, result *report.FileResult) {
	l.ran = append(l.ran, f)
	if result == nil {
		l.crashed = append(l.crashed, f)
	} else {
		l.graphs.set(f, result.Modules)
	}
}

// afterFiles comes before the summary, so that whoever has read that can rely on being watched.
func (l *loop) afterFiles() {
	l.tree.setRunning(false)
	if len(l.crashed) > 0 {
		_ = l.graphs.scan(l.config.Options, l.crashed) // Without a graph, they run on every change.
	}
	dirs := map[string]bool{}
	for _, f := range l.ran {
		for _, path := range l.graphs[f.Entry] {
			if dir, _ := filepath.Split(path); !dirs[dir] && filepath.IsAbs(dir) && !isInstalled(dir) {
				dirs[dir] = true
				l.tree.watch(filepath.Clean(dir), false)
			}
		}
	}
	l.ran, l.crashed = nil, nil
}

// rerun says whether the changes were worth any output.
func (l *loop) rerun() bool {
	changes, overflowed := l.tree.take()
	var changed []string
	for path, c := range changes {
		if l.isOwnOutput(path, c) {
			continue
		}
		if _, err := os.Lstat(path); err != nil || !c.existed {
			l.found = nil
		}
		changed = append(changed, path)
	}
	if overflowed || slices.ContainsFunc(changed, l.isSetting) {
		l.found = nil
		clear(l.graphs)
		l.session.Renew()
	} else if len(changed) == 0 {
		return false
	}
	if !l.discover() {
		return true
	}
	slices.Sort(changed)
	files, cause := l.affected(l.config.Shard.Deal(l.found.Files), changed)
	if len(files) == 0 {
		return false
	}
	if i := slices.IndexFunc(changed, l.graphs.anyHolds); cause == "" && i >= 0 {
		cause = discovery.Display(changed[i], l.config.Options.Cwd)
	} else if cause == "" {
		cause = discovery.Display(files[0].Entry, l.config.Options.Cwd)
	}
	l.session.Warn("\nChanged: " + cause)
	l.run(files)
	return true
}

// isSetting says whether a file decides how every module resolves.
func (l *loop) isSetting(path string) bool {
	name := filepath.Base(path)
	return name == project.ConfName || name == packages.LockName || path == l.config.Options.Modules.Lock
}

// isOwnOutput keeps tests that write into the project from rerunning themselves for ever.
// Who wrote a file cannot be known, so it goes by when: an edit during a run still counts,
// unless the file is new, was rewritten as it was, or is no module and did this before.
func (l *loop) isOwnOutput(path string, c change) bool {
	if c.byHand {
		delete(l.written, path)
		delete(l.digests, path)
		return false
	}
	if l.written[path] {
		return true
	}
	if !l.graphs.anyHolds(path) && !discovery.IsTestName(filepath.Base(path)) || !c.existed && l.graphs.anyHolds(path) {
		l.written[path] = true
		return !c.existed
	}
	content, _ := os.ReadFile(path)
	before, digest := l.digests[path], sha256.Sum256(content)
	l.digests[path] = digest
	return before == digest
}
