// Package resolve finds the file that a specifier means, by Node's rules and the leniencies of bundlers.
package resolve

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Kind says what a path leads to.
type Kind uint8

// The kinds of path. Anything that is not a directory counts as a file.
const (
	Missing Kind = iota
	File
	Directory
)

// Stamp changes whenever a file does. It holds the change time, which no program can set back.
type Stamp struct {
	device, inode     uint64
	size              int64
	modified, changed int64
	// settled says that the file was too old to change again within the same tick of its clock.
	settled bool
}

// coarsestTick is the worst timestamp resolution of a common file system.
const coarsestTick = 2 * time.Second

// Proves says whether a file that was read after s was taken must still be the same when it shows now.
func (s Stamp) Proves(now Stamp) bool { return s.settled && s == now }

// Info describes a path, following links.
type Info struct {
	Kind  Kind
	Stamp Stamp
	link  bool
}

// memo is a map for goroutines to share.
type memo[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, ok := m.values[key]
	return value, ok
}

func (m *memo[K, V]) set(key K, value V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}

// View is the file system, asked each question once. It is safe for concurrent use.
type View struct {
	id      uint64
	infos   memo[string, Info]
	reals   memo[string, string]
	nearest memo[[2]string, string]
	derived memo[string, any]
	// parsed outlives the view.
	parsed *memo[string, parsed]
}

type parsed struct {
	view  uint64
	stamp Stamp
	value any
	err   error
}

// views numbers the views.
var views atomic.Uint64

// NewView returns a view that knows nothing yet.
func NewView() *View { return &View{parsed: &memo[string, parsed]{}} }

// Renew returns a view that asks everything again, but parses only the files that have changed.
func (v *View) Renew() *View { return &View{id: views.Add(1), parsed: v.parsed} }

// Stat describes an absolute path.
func (v *View) Stat(path string) Info {
	if info, ok := v.infos.get(path); ok {
		return info
	}
	var stat unix.Stat_t
	err := uninterrupted(func() error { return unix.Lstat(path, &stat) })
	info := Info{Kind: File, link: stat.Mode&unix.S_IFMT == unix.S_IFLNK}
	if info.link {
		err = uninterrupted(func() error { return unix.Stat(path, &stat) })
	}
	if err != nil {
		return v.infos.set(path, Info{})
	}
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		info.Kind = Directory
	}
	info.Stamp = Stamp{
		//nolint:unconvert // Dev is narrower on macOS
		device: uint64(stat.Dev), inode: stat.Ino, size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano(),
		settled: time.Since(time.Unix(stat.Ctim.Unix())) > coarsestTick,
	}
	return v.infos.set(path, info)
}

// Real resolves the links in a clean absolute path, as far as it exists.
func (v *View) Real(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	if known, ok := v.reals.get(path); ok {
		return known
	}
	if v.Stat(path).link {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return v.reals.set(path, target)
		}
	}
	if realDir := v.Real(dir); realDir != dir {
		return v.reals.set(path, filepath.Join(realDir, filepath.Base(path)))
	}
	return v.reals.set(path, path)
}

// Nearest returns the file called name in dir or above it, or "". It does not look past a node_modules folder.
func (v *View) Nearest(dir, name string) string {
	key := [2]string{dir, name}
	if path, ok := v.nearest.get(key); ok {
		return path
	}
	path, parent := filepath.Join(dir, name), filepath.Dir(dir)
	switch {
	case filepath.Base(dir) == "node_modules":
		path = ""
	case v.Stat(path).Kind == File:
	case parent == dir:
		path = ""
	default:
		path = v.Nearest(parent, name)
	}
	return v.nearest.set(key, path)
}

// Remember returns what compute gave for key the first time that this view was asked.
func Remember[T any](v *View, key string, compute func() T) T {
	known, _ := v.derived.get(key)
	if value, ok := known.(T); ok {
		return value
	}
	value := compute()
	v.derived.set(key, value)
	return value
}

// Parsed returns what parse makes of a configuration file. parse is called again only if the file may have changed.
func Parsed[T any](v *View, path string, parse func(path, text string) (T, error)) (T, error) {
	stamp := v.Stat(path).Stamp
	p, ok := v.parsed.get(path)
	value, fits := p.value.(T)
	if ok && fits && (p.view == v.id || p.stamp.Proves(stamp)) {
		return value, p.err
	}
	text, err := ReadFile(path)
	if err != nil {
		var none T
		return none, err
	}
	value, err = parse(path, text)
	v.parsed.set(path, parsed{v.id, stamp, value, err})
	return value, err
}
