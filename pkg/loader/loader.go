// Package loader turns a specifier into an authorised, transformed and cached module. It knows nothing of V8.
//
// A Loader holds what every isolate of a process shares. A Session holds one isolate's authority.
package loader

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"avril/pkg/cache"
	"avril/pkg/loader/resolve"
	"avril/pkg/loader/tsconfig"
	"avril/pkg/options"
	"avril/pkg/packages"
	"avril/pkg/project"
)

const (
	// defaultCacheMB bounds the compiled cache unless AVRIL_CACHE_MAX_MB says otherwise.
	defaultCacheMB = 512
	// idleSessions is how many sessions may end without using a module before it leaves memory.
	idleSessions = 128
)

// Loader resolves and loads modules for a whole process. It is safe for concurrent use.
type Loader struct {
	options   *options.Options
	engine    string
	isBuiltin func(name string) bool
	cache     *cache.Cache
	project   *project.Project
	store     *packages.Store
	// confOptions holds avril.conf's compilerOptions, which apply where there is no tsconfig.json.
	confOptions *tsconfig.Config
	// importAssertions marks an engine from before import attributes.
	importAssertions bool
	globalDirs       []string

	epoch atomic.Pointer[epoch]

	mu       sync.Mutex
	slots    map[slotKey]*slot
	builtins map[[2]string]*Module
	released int
}

// epoch is all that was learnt from the file system since the last Invalidate.
type epoch struct {
	files *resolve.View
	over  atomic.Bool

	mu    sync.RWMutex
	links map[linkKey]*link
}

func newEpoch(files *resolve.View) *epoch { return &epoch{files: files, links: map[linkKey]*link{}} }

// New returns the process's loader. engine names V8's version and flags, for cache keys. isBuiltin is asked about
// names with their prefix, such as "node:fs". progress, which may be nil, is told about downloads.
func New(o *options.Options, engine string, isBuiltin func(name string) bool, progress func(string)) (*Loader, error) {
	p, err := project.Find(o.Cwd)
	if err != nil {
		return nil, err
	}
	l := &Loader{
		options: o, engine: engine, isBuiltin: isBuiltin, project: p, store: packages.New(o.Modules, p, progress),
		slots: map[slotKey]*slot{}, builtins: map[[2]string]*Module{},
	}
	if l.confOptions = new(tsconfig.Config); p.CompilerOptions != nil {
		if l.confOptions, err = tsconfig.FromOptions(p.ConfPath, p.CompilerOptions); err != nil {
			return nil, err
		}
	}
	major, _, _ := strings.Cut(engine, ".")
	l.importAssertions = strings.HasSuffix(major, "10") || strings.HasSuffix(major, "11")
	for _, dir := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		if dir != "" {
			l.globalDirs = append(l.globalDirs, resolve.Join(o.Cwd, dir))
		}
	}
	if o.Modules.CacheDir != "" {
		megabytes, err := strconv.ParseUint(os.Getenv("AVRIL_CACHE_MAX_MB"), 10, 32)
		if err != nil {
			megabytes = defaultCacheMB
		}
		l.cache = cache.Open(filepath.Join(o.Modules.CacheDir, "compiled"), int64(megabytes)<<20)
	}
	l.epoch.Store(newEpoch(resolve.NewView()))
	return l, nil
}

// Root returns the project's root folder.
func (l *Loader) Root() string { return l.project.Root }

// Invalidate says that files may have changed. Until it is called, the file system is asked nothing twice.
func (l *Loader) Invalidate() { l.epoch.Load().over.Store(true) }

func (l *Loader) current() *epoch {
	for {
		e := l.epoch.Load()
		if !e.over.Load() {
			return e
		}
		l.epoch.CompareAndSwap(e, newEpoch(e.files.Renew()))
	}
}

// Flush writes the lock file if it changed.
func (l *Loader) Flush() error { return l.store.Flush() }

// Close finishes the cache's pending writes, and evicts from it if that is due.
func (l *Loader) Close() {
	l.mu.Lock()
	for _, s := range l.slots {
		s.module.Load().retire()
	}
	l.mu.Unlock()
	l.cache.Close()
}

// Builtin returns the module for one of avril's own scripts, so that its V8 code is cached too. hash identifies code.
func (l *Loader) Builtin(name, code, hash string) *Module {
	m := l.builtin(name, hash, code)
	m.restored.Do(func() { l.restore(m, hash) })
	return m
}

func (l *Loader) builtin(name, hash, code string) *Module {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := [2]string{name, hash}
	if l.builtins[key] == nil {
		l.builtins[key] = &Module{URL: name, Name: name, Format: Builtin, Code: code, source: code}
	}
	return l.builtins[key]
}
