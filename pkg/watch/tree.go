package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle is the silence that ends a save, which can be several writes and renames.
	settle = 8 * time.Millisecond
	// patience is how long a file that is written without pause can put off a run.
	patience = 300 * time.Millisecond
)

// change is what happened to one file since the last take.
type change struct {
	// existed says that the file was there before.
	existed bool
	// byHand says that it changed while no test was running.
	byHand bool
}

// tree watches folders, not files, so that it sees a save that renames over the old file.
type tree struct {
	// Ready delivers once there are changes and they have settled.
	Ready chan struct{}

	notify *fsnotify.Watcher
	skip   func(dir string) bool
	// marker is a private file. Events come in order, so its event follows all earlier ones.
	marker string
	marked chan struct{}

	mu sync.Mutex
	// dirs says of each watched folder whether its subfolders are watched too.
	dirs    map[string]bool
	files   map[string]bool
	changes map[string]change
	running bool
	// overflowed says that events were lost.
	overflowed bool
	err        error
}

func newTree(skip func(dir string) bool) (*tree, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	t := &tree{
		Ready: make(chan struct{}, 1), notify: notify, skip: skip, marked: make(chan struct{}, 1),
		dirs: map[string]bool{}, files: map[string]bool{}, changes: map[string]change{},
	}
	if marker, err := os.CreateTemp("", "avril-watch-"); err == nil {
		t.marker = marker.Name()
		t.err = errors.Join(marker.Close(), notify.Add(t.marker))
	}
	go t.listen()
	return t, nil
}

func (t *tree) close() {
	_ = errors.Join(t.notify.Close(), os.Remove(t.marker)) // The process is ending.
}

// watch adds a folder, and with deep all below it.
func (t *tree) watch(dir string, deep bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.add(dir, deep, func(path string) { t.files[path] = true })
}

func (t *tree) add(dir string, deep bool, found func(path string)) {
	if wasDeep, watched := t.dirs[dir]; watched && (wasDeep || !deep) {
		return
	}
	if err := t.notify.Add(dir); err != nil {
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
			t.err = errors.New("the system's limit on watched folders is reached at " + dir + " (on Linux, raise fs.inotify.max_user_watches)")
		}
		return
	}
	t.dirs[dir] = deep
	entries, _ := os.ReadDir(dir) // If it has gone again, an event says so.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !entry.IsDir() {
			found(path)
		} else if deep && !t.skip(path) {
			t.add(path, true, found)
		}
	}
}

func (t *tree) listen() {
	quiet := time.NewTimer(time.Hour)
	quiet.Stop()
	var first time.Time
	for {
		select {
		case event, open := <-t.notify.Events:
			if !open {
				return
			}
			if event.Name == t.marker {
				offer(t.marked)
				continue
			}
			t.handle(event)
		case <-t.notify.Errors: //nolint:errcheck // Whatever went wrong, events may be lost.
			t.mu.Lock()
			t.overflowed = true
			t.mu.Unlock()
		case <-quiet.C:
			first = time.Time{}
			offer(t.Ready)
			continue
		}
		if first.IsZero() {
			first = time.Now()
		}
		quiet.Reset(min(settle, patience-time.Since(first)))
	}
}

func offer(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

func (t *tree) handle(event fsnotify.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	path := event.Name
	if _, wasDir := t.dirs[path]; wasDir && event.Has(fsnotify.Remove|fsnotify.Rename) {
		t.forget(path)
	}
	switch info, err := os.Lstat(path); {
	case err == nil && info.IsDir():
		if t.dirs[filepath.Dir(path)] && !t.skip(path) {
			t.add(path, true, t.record)
		}
	case event.Op == fsnotify.Chmod && !justTouched(info):
	default:
		t.record(path)
	}
}

// justTouched tells `touch` from other changes to a file's attributes.
func justTouched(info fs.FileInfo) bool {
	return info != nil && time.Since(info.ModTime()).Abs() < time.Second
}

// forget follows a folder that was removed or moved away, with its files.
func (t *tree) forget(gone string) {
	for dir := range t.dirs {
		if within(dir, gone) {
			delete(t.dirs, dir)
			_ = t.notify.Remove(dir) // The kernel has dropped a deleted one already.
		}
	}
	for path := range t.files {
		if within(path, gone) {
			t.record(path)
		}
	}
}

func (t *tree) record(path string) {
	t.changes[path] = change{existed: t.files[path], byHand: t.changes[path].byHand || !t.running}
}

// take returns the changes, less the files that came and went.
func (t *tree) take() (changes map[string]change, overflowed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	changes, overflowed = t.changes, t.overflowed
	t.changes, t.overflowed = map[string]change{}, false
	for path, c := range changes {
		if _, err := os.Lstat(path); err == nil {
			t.files[path] = true
		} else if delete(t.files, path); !c.existed {
			delete(changes, path)
		}
	}
	return changes, overflowed
}

// setRunning marks the start and the end of a run, between which tests may be the ones that write.
func (t *tree) setRunning(running bool) {
	if !running && t.marker != "" && os.Chmod(t.marker, 0o600) == nil {
		select {
		case <-t.marked:
		case <-time.After(time.Second):
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running = running
}

// failure returns, once, why some folder is not watched.
func (t *tree) failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.err
	t.err = nil
	return err
}
