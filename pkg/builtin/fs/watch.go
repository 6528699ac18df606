package fs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"avril/pkg/capability"
	"avril/pkg/op"
)

type watcher struct {
	*fsnotify.Watcher
	root      string
	recursive bool
}

func (w *watcher) String() string { return fmt.Sprintf("changes to %q", w.root) }

// addBelow watches the folders of a tree. One that vanishes meanwhile has nothing more to report.
func (w *watcher) addBelow(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = w.Add(path)
		}
		return nil
	})
}

func watch(h *op.Host, path string, recursive bool) (op.Handle, error) {
	root, err := realpath(h, path)
	if err == nil && recursive {
		_, err = judgeTree(h, root, capability.Read)
	}
	if err != nil {
		return 0, failed(err, "watch", path)
	}
	w := &watcher{root: root, recursive: recursive}
	if w.Watcher, err = fsnotify.NewBufferedWatcher(256); err != nil {
		return 0, failed(err, "watch", path)
	}
	if err = w.Add(root); err != nil {
		_ = w.Close()
		return 0, failed(err, "watch", path)
	}
	if recursive {
		w.addBelow(root)
	}
	return h.Add(w), nil
}

// Change is one event of a watcher. Its EventType is "rename" or "change".
type Change struct{ EventType, Filename string }

// nextChange returns nil once the watcher is closed.
func nextChange(h *op.Host, handle op.Handle) (*Change, error) {
	w, err := op.Get[*watcher](h, handle)
	if err != nil {
		return nil, nil
	}
	select {
	case err := <-w.Errors:
		return nil, err
	case event, open := <-w.Events:
		if !open {
			return nil, nil
		}
		return w.describe(event), nil
	}
}

func (w *watcher) describe(event fsnotify.Event) *Change {
	change := &Change{"rename", filepath.Base(event.Name)}
	if event.Has(fsnotify.Write) || event.Has(fsnotify.Chmod) {
		change.EventType = "change"
	}
	if name, err := filepath.Rel(w.root, event.Name); err == nil && name != "." {
		change.Filename = name
	}
	if info, _ := os.Lstat(event.Name); w.recursive && event.Has(fsnotify.Create) && info != nil && info.IsDir() {
		w.addBelow(event.Name)
	}
	return change
}

func unwatch(h *op.Host, handle op.Handle) error {
	if _, err := op.Get[*watcher](h, handle); err != nil {
		return err
	}
	return h.Remove(handle).Close()
}
