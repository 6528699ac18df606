package discovery

import (
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
)

// walker reads one tree, on every core.
type walker struct {
	root, realRoot string
	helpers        chan struct{}
	done           sync.WaitGroup

	mu     sync.Mutex
	result *Result
}

// folder is a place in the walk.
type folder struct {
	// path is relative to the root, and empty or ends in a slash.
	path string
	// inTest says that it is, or is below, a folder named "test".
	inTest bool
	// glob picks the files when set, and test names do otherwise.
	glob *glob
}

func (r *Result) walk(root, cwd string, g *glob) {
	w := &walker{
		root:     strings.TrimSuffix(root, "/") + "/",
		realRoot: strings.TrimSuffix(realPath(root), "/") + "/",
		helpers:  make(chan struct{}, runtime.GOMAXPROCS(0)-1),
		result:   r,
	}
	shown := Display(w.root, cwd)
	w.visit(folder{inTest: strings.HasSuffix(shown, "/test/") || shown[0] == '.' && strings.Contains(shown, "/test/"), glob: g})
	w.done.Wait()
}

func (w *walker) visit(at folder) {
	entries, err := readDir(w.root + at.path)
	var found, passedOver []File
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir():
			w.enter(at, name)
		case !entry.Type().IsRegular():
		case at.glob != nil:
			if at.glob.matchesFile(at.path, name) {
				found = append(found, w.file(at, name))
			}
		case IsTestName(name):
			found = append(found, w.file(at, name))
		case nodeWouldRun(name, at.inTest):
			passedOver = append(passedOver, w.file(at, name))
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.result.Files = append(w.result.Files, found...)
	w.result.passedOver = append(w.result.passedOver, passedOver...)
	if err != nil {
		w.result.Unreadable = append(w.result.Unreadable, err)
	}
}

func (w *walker) file(at folder, name string) File {
	return File{w.root + at.path + name, w.realRoot + at.path + name}
}

func (w *walker) enter(parent folder, name string) {
	if IsSkipped(name) && !parent.glob.names(name) {
		return
	}
	next := folder{parent.path + name + "/", parent.inTest || name == "test", parent.glob}
	if next.glob != nil && next.glob.matchesFolder(parent.path+name) {
		next.glob = nil
	} else if next.glob != nil && !next.glob.reaches(next.path) {
		return
	}
	select {
	case w.helpers <- struct{}{}:
		w.done.Go(func() {
			w.visit(next)
			<-w.helpers
		})
	default:
		w.visit(next)
	}
}

// readDir is os.ReadDir without the sorting, which is a third of its time.
func readDir(path string) ([]fs.DirEntry, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	return dir.ReadDir(-1)
}
