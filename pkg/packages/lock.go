package packages

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"avril/pkg/atomicfile"
)

// lock is the lock file as this process knows it.
type lock struct {
	// path is empty when the project has no lock; entries then last as long as the process.
	path   string
	frozen bool
	// registry is the one that the lock's URLs name. Any other is taken for its mirror.
	registry string

	mu      sync.Mutex
	known   *lockFile
	pending []change
}

// change remembers the value that it replaces, so that a merge can tell a stale entry from another run's.
type change struct {
	section         section
	key, old, value string
}

func openLock(path, registry string, frozen bool) (*lock, error) {
	f, err := readLockFile(path)
	if err != nil {
		return nil, err
	}
	if len(f.sections[manifests]) > 0 {
		registry = cmp.Or(f.registry, registry)
	}
	return &lock{path: path, frozen: frozen, registry: cmp.Or(registry, f.registry, defaultRegistry), known: f}, nil
}

func (l *lock) get(s section, key string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.known.sections[s][key]
}

// mayAdd is asked before a download, so that --frozen fails with no request made and nothing written.
func (l *lock) mayAdd(key string) error {
	switch {
	case !l.frozen:
		return nil
	case l.path == "":
		return fmt.Errorf("--frozen: %s is not locked, because there is no lock (add an avril.conf or pass --lock=FILE)", key)
	}
	return fmt.Errorf("--frozen: the lock %s would have to change for %s (run once without --frozen)", l.path, key)
}

func (l *lock) set(s section, key, value string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := l.known.sections[s][key]
	if old == value {
		return
	}
	l.known.sections[s][key] = value
	if l.path != "" && !l.frozen {
		l.pending = append(l.pending, change{s, key, old, value})
	}
}

func (l *lock) flush() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pending) == 0 {
		return nil
	}
	// The file is replaced by rename, so its folder carries the mutex; that also leaves no stray file.
	dir := filepath.Dir(l.path)
	mutex := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = mutex.Lock()
	}
	if err == nil {
		err = l.merge()
		_ = mutex.Unlock()
	}
	if err != nil {
		return fmt.Errorf("cannot update the lock %s: %w", l.path, err)
	}
	l.pending = nil
	return nil
}

// merge applies the pending changes to the file as it is now, which other runs may have added to.
func (l *lock) merge() error {
	f, err := readLockFile(l.path)
	if err != nil {
		return err
	}
	if len(f.sections[manifests]) == 0 || f.registry == "" {
		f.registry = l.registry
	}
	changed := false
	for _, c := range l.pending {
		switch current := f.sections[c.section][c.key]; {
		case current == "" || current == c.old:
			f.sections[c.section][c.key] = c.value
			changed = true
		case current != c.value && (c.section == manifests || c.section == remote):
			return fmt.Errorf("integrity check failed for %s: this run got checksum %s, but another locked %s", c.key, c.value, current)
		}
	}
	if !changed {
		return nil
	}
	return atomicfile.WriteDurable(l.path, f.format())
}
