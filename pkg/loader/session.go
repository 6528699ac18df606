package loader

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"avril/pkg/capability"
	"avril/pkg/loader/resolve"
	"avril/pkg/loader/transform"
	"avril/pkg/options"
	"avril/pkg/stack"
)

// Session loads modules under one isolate's authority. It is safe for concurrent use.
type Session struct {
	loader *Loader
	caps   *capability.Set
	// grant is nil when the flags already allow everything that it could.
	grant *grant
	// sawRemote says that remote code may be running, and so may be behind a data: module.
	sawRemote atomic.Bool

	mu        sync.Mutex
	modules   map[*Module]struct{}
	consulted []string
	maps      map[*Module]*stack.Map
}

// linkKey is all that the answer to a request depends on. The files of one folder share their answers.
type linkKey struct {
	base, specifier, attribute string
	require, typescript        bool
}

// link is a remembered answer.
type link struct {
	target    *target
	consulted []string
	// loaded is nil until someone was allowed to load the target.
	loaded atomic.Pointer[loaded]
}

type loaded struct {
	module    *Module
	consulted []string
	// hops are the URLs that a remote target led through. Each session judges them for itself.
	hops []*target
}

func keyOf(from *Module, r Request) linkKey {
	return linkKey{from.base(), r.Specifier, r.Type, r.Mode == Require, transform.IsTypeScript(from.settings.Extension)}
}

// Session starts the loading for one isolate. Release ends it.
func (l *Loader) Session(caps *capability.Set) *Session {
	s := &Session{loader: l, caps: caps, modules: map[*Module]struct{}{}}
	if !caps.Unrestricted(capability.JSExec) {
		s.grant = &grant{covered: map[string]bool{}}
	}
	return s
}

// Release lets go of the session's modules.
func (s *Session) Release() {
	s.mu.Lock()
	modules := s.modules
	s.modules, s.maps = map[*Module]struct{}{}, nil
	s.mu.Unlock()
	s.loader.release(modules)
}

// Entry loads a file that the user named, and grants js-exec for it and for what it imports by literal specifier.
func (s *Session) Entry(pathOrURL string) (*Module, error) {
	r := s.loader.resolver(s.loader.current().files, false, false)
	m, err := s.entry(r, pathOrURL)
	s.note(m, r.search.Consulted)
	if missing, ok := errors.AsType[*missingError](err); ok {
		return nil, missing.worded(&Module{}, Request{Specifier: missing.subject})
	}
	return m, guestError(err)
}

func (s *Session) entry(r resolver, pathOrURL string) (*Module, error) {
	t, err := r.typed(pathOrURL)
	if err != nil {
		return nil, err
	}
	if err := s.grant.open(r, t); err != nil {
		return nil, err
	}
	s.sawRemote.CompareAndSwap(false, t.remote)
	if err := s.caps.CheckImport(t.place(), true, t.alias); err != nil {
		return nil, err
	}
	// Like require, the command line runs a file of any name.
	m, _, err := s.load(r.search, t, Request{Mode: Require})
	return m, err
}

// load returns the module of an authorised target, and the further URLs that it was reached through.
func (s *Session) load(search *resolve.Search, t *target, r Request) (m *Module, hops []*target, err error) {
	if first := t; t.remote {
		t, err = s.loader.fetch(first, func(hop *target) error {
			hops = append(hops, hop)
			return s.authoriseHop(first, hop, r)
		})
		if err != nil {
			return nil, nil, err
		}
	}
	if err := checkKind(t, r); err != nil {
		return nil, nil, err
	}
	m, err = s.loader.load(search, t, r.Type)
	if err == nil && m.Format == JSON && r.Mode != Require {
		err = m.jsonError.get(m.checkJSON)
	}
	return m, hops, err
}

// typed resolves what the command line names: a path, which is not URL-encoded, or a URL.
func (r resolver) typed(pathOrURL string) (*target, error) {
	if p := &r.options.Program; p.Source != nil && filepath.Base(pathOrURL) == options.InlineName {
		// An unknown extension leaves the format to the syntax, whatever package.json says.
		extension := cmp.Or(p.Extension, ".inline")
		return &target{url: FileURL(pathOrURL), path: pathOrURL, extension: extension, text: *p.Source, inline: true}, nil
	}
	if schemeOf(pathOrURL) == "" {
		return r.file(resolve.Join(r.options.Cwd, pathOrURL), "")
	}
	return r.resolve(r.options.Cwd, pathOrURL)
}

// Import resolves, authorises and loads a request. It may block on the disk or the network.
func (s *Session) Import(from *Module, r Request) (*Module, error) {
	e, k, err := s.find(from, r)
	if err != nil {
		return nil, guestError(err)
	}
	if err := s.authorise(from, r, k.target); err != nil {
		return nil, guestError(err)
	}
	done := k.loaded.Load()
	if done == nil {
		search := &resolve.Search{View: e.files, Consulted: slices.Clip(k.consulted)}
		m, hops, err := s.load(search, k.target, r)
		if err != nil {
			s.note(nil, append(search.Consulted, k.target.path))
			return nil, guestError(err)
		}
		if m.slot != nil {
			m.slot.imported.Store(true)
		}
		done = &loaded{m, search.Consulted, hops}
		k.loaded.Store(done)
	}
	for _, hop := range done.hops {
		if err := s.authoriseHop(k.target, hop, r); err != nil {
			return nil, guestError(err)
		}
	}
	s.note(done.module, done.consulted)
	return done.module, nil
}

// Loaded says whether Import will be answered from memory.
func (s *Session) Loaded(from *Module, r Request) bool {
	k := s.loader.current().link(keyOf(from, r))
	return k != nil && k.loaded.Load() != nil
}

func (e *epoch) link(key linkKey) *link {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.links[key]
}

// find resolves a request, and returns the epoch whose view of the files has the answer.
func (s *Session) find(from *Module, r Request) (*epoch, *link, error) {
	key, e := keyOf(from, r), s.loader.current()
	if k := e.link(key); k != nil {
		return e, k, nil
	}
	k, err := s.loader.newLink(e, key)
	if err != nil {
		// Another process may have written the file since we looked, so a failure is never taken from memory.
		e = newEpoch(e.files.Renew())
		k, err = s.loader.newLink(e, key)
	}
	if err != nil {
		s.note(nil, k.consulted)
		return nil, nil, s.explain(from, r, err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.links[key] = k
	return e, k, nil
}

func (l *Loader) newLink(e *epoch, key linkKey) (*link, error) {
	r := l.resolver(e.files, key.require, key.typescript)
	t, err := r.resolve(key.base, key.specifier)
	return &link{target: t, consulted: r.search.Consulted}, err
}

// Resolve answers import.meta.resolve and require.resolve. For the first, as in Node, a path need not exist.
func (s *Session) Resolve(from *Module, r Request) (string, error) {
	_, k, err := s.find(from, r)
	if err == nil && k.target.path != "" && !k.target.inPackage() {
		err = s.mayProbe(from, r, k.target.path)
	}
	if url, ok := plainURL(from, r); ok && (err != nil || strings.HasSuffix(url, "/")) {
		return url, nil
	}
	if err != nil {
		return "", guestError(err)
	}
	if k.target.jsr != "" {
		// As it was written, it imports the same module, and takes no request to find.
		return k.target.alias, nil
	}
	return k.target.url, nil
}

// plainURL resolves a relative or file: specifier of an ES module without looking at the disk.
func plainURL(from *Module, r Request) (string, bool) {
	if r.Mode == Require {
		return "", false
	}
	if schemeOf(r.Specifier) == "file" {
		return r.Specifier, true
	}
	if from.Path == "" || !resolve.IsPath(r.Specifier) {
		return "", false
	}
	encoded, suffix := cutSuffix(r.Specifier)
	return FileURL(resolve.Join(from.base(), resolve.Unescape(encoded))) + suffix, true
}

// Referrer returns the importer to use for a path, as createRequire needs: the module, if the session has loaded it,
// or else a stand-in without code. A path that ends in a slash is a folder.
func (s *Session) Referrer(path string) *Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	for m := range s.modules {
		if m.Path == path && m.slot.key.data == Unknown {
			return m
		}
	}
	return &Module{URL: FileURL(path), Path: path, Name: path}
}

func (s *Session) note(m *Module, consulted []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loader.options.Test.TrackModules {
		s.consulted = append(s.consulted, consulted...)
	}
	if _, seen := s.modules[m]; !seen && m != nil && m.slot != nil {
		s.modules[m] = struct{}{}
		m.slot.users.Add(1)
	}
}

// Files returns the local files that were loaded, sorted. Under the TrackModules option it adds those that were
// looked for, and the configuration files that shaped them.
func (s *Session) Files() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	files := map[string]bool{}
	for m := range s.modules {
		files[m.Path] = true
	}
	for _, path := range s.consulted {
		files[path] = true
	}
	maps.DeleteFunc(files, func(path string, _ bool) bool { return !filepath.IsAbs(path) })
	return slices.Sorted(maps.Keys(files))
}
