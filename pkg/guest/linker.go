package guest

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"sync"

	"avril/pkg/builtin/bundle"
	"avril/pkg/builtin/core"
	"avril/pkg/loader"
	"avril/pkg/op"
	"avril/pkg/stack"
)

// record is one module in one isolate.
type record struct {
	id     int
	module *loader.Module
	format loader.Format
	// requests are an ES module's static imports; linked says that V8 has them, and theirs.
	requests []loader.Request
	linked   bool
	// facade is the id of the ES module that stands for this one, or -1.
	facade int
	// names are a builtin's exports, each with whether it is a getter.
	names map[string]bool
	// unsaved says that V8 compiled it from source.
	unsaved bool
	// counted says that it is part of the coverage.
	counted bool
}

type instanceKey struct {
	url    string
	format loader.Format
}

// linker is an isolate's module table, and implements core.Linker.
type linker struct {
	guest   *Guest
	session *loader.Session
	// records is indexed by id; a facade's place holds what it stands for.
	records  []*record
	byModule map[*loader.Module]*record
	// imported keeps an import's first answer, even if the file changes afterwards.
	imported map[instanceKey]*record
	builtins map[string]int
	entry    *record
	// testFile is the entry under `avril test`. Nearly all of its functions will run.
	testFile *loader.Module
	// loadedFrom is every answer that the entry's graph was built from.
	loadedFrom []*edge
	walks      map[int]*walk
	lastWalk   int

	// byName is also read by the watchdog.
	mu     sync.Mutex
	byName map[string]*loader.Module
}

func newLinker(g *Guest) *linker {
	return &linker{
		guest:    g,
		session:  g.runtime.Loader.Session(g.Host.Caps),
		byModule: map[*loader.Module]*record{},
		imported: map[instanceKey]*record{},
		builtins: map[string]int{},
		byName:   map[string]*loader.Module{},
	}
}

func (l *linker) named(name string) *loader.Module {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byName[name]
}

// referrer also serves code that is no module's, such as createRequire's or a script's.
func (l *linker) referrer(name string) *loader.Module {
	if m := l.named(name); m != nil {
		return m
	}
	if name == "" || name[0] != '/' {
		name = l.guest.Host.Cwd() + "/"
	}
	return l.session.Referrer(name)
}

// refresh has the loader look again if the guest, or a child of it, may have changed files.
func (l *linker) refresh() {
	if g := l.guest; g.changesFiles && g.sawOutside {
		g.sawOutside = false
		g.runtime.Loader.Invalidate()
	}
}

func (l *linker) loadEntry(entry string) (int, error) {
	l.refresh()
	m, err := l.session.Entry(entry)
	if err != nil {
		return 0, exception(err, nil)
	}
	if l.guest.Host.Testing {
		l.testFile = m
	}
	if l.entry, err = l.instance(m); err != nil {
		return 0, err
	}
	w := l.walkFrom(l.entry)
	if err := w.finish(); err != nil {
		return 0, err
	}
	l.loadedFrom = w.edges
	if l.entry.format == loader.CommonJS {
		return ^l.entry.id, nil
	}
	id, err := l.facade(l.entry, nil)
	if err == nil {
		l.guest.Isolate.Instantiate(id)
	}
	return id, err
}

func (l *linker) current() bool {
	if m, err := l.session.Entry(l.guest.Host.Entry); err != nil || m != l.entry.module {
		return false
	}
	for _, e := range l.loadedFrom {
		if m, err := l.session.Import(e.from, e.request); err != nil || m != e.module && m.Format != loader.Builtin {
			return false
		}
	}
	return true
}

// exception gives a loader's error the place of its fault and of the import, if there was one.
func exception(err error, via *edge) error {
	e := op.Exception(err)
	if failed, ok := errors.AsType[*loader.Error](err); ok {
		e = &op.Error{Name: failed.Name, Code: failed.Code, Message: failed.Message}
		if failed.Line > 0 {
			// Part of the message, as frames would be mapped a second time.
			e.Message += fmt.Sprintf("\n    at %s:%d:%d", failed.Path, failed.Line, failed.Column)
		}
	}
	if via != nil && via.request.Mode == loader.Static {
		if e.Frames != "" {
			e.Frames += "\n"
		}
		e.Frames += fmt.Sprintf("    at %s:%d:%d", via.from.Name, via.request.Line, via.request.Column)
	}
	return e
}

func (l *linker) Require(from, specifier string) (core.Loaded, error) {
	l.refresh()
	m, err := l.session.Import(l.referrer(from), loader.Request{Specifier: specifier, Mode: loader.Require})
	if err == nil {
		err = l.guest.runtime.Loader.Flush()
	}
	if err != nil {
		return core.Loaded{}, exception(err, nil)
	}
	r, err := l.record(m)
	if err == nil && r.format == loader.ESM {
		if r, err = l.instance(m); err == nil {
			err = l.walkFrom(r).finish()
		}
	}
	if err != nil {
		return core.Loaded{}, err
	}
	return l.Describe(r.id), nil
}

func (l *linker) BeginImport(from, specifier, attribute string) int {
	l.refresh()
	if l.walks == nil {
		l.walks = map[int]*walk{}
	}
	l.lastWalk++
	root := &edge{from: l.referrer(from), request: loader.Request{Specifier: specifier, Type: attribute, Mode: loader.Dynamic}}
	l.walks[l.lastWalk] = &walk{linker: l, edges: []*edge{root}}
	return l.lastWalk
}

func (l *linker) AdvanceImport(id int) (*int, error) {
	w := l.walks[id]
	done, err := w.advance()
	if err == nil && !done {
		return nil, nil
	}
	delete(l.walks, id)
	if err != nil {
		return nil, err
	}
	return &w.edges[0].target, nil
}

func (l *linker) FetchImport(id int) func() { return l.walks[id].fetch }

func (l *linker) Resolve(from, specifier string, require bool) (string, error) {
	l.refresh()
	request := loader.Request{Specifier: specifier, Mode: loader.Dynamic}
	if require {
		request.Mode = loader.Require
	}
	url, err := l.session.Resolve(l.referrer(from), request)
	if err != nil {
		return "", exception(err, nil)
	}
	return url, nil
}

func (l *linker) Describe(id int) core.Loaded {
	r := l.records[id]
	formats := [...]string{loader.ESM: "module", loader.CommonJS: "commonjs", loader.JSON: "json", loader.Text: "text", loader.Bytes: "bytes", loader.Builtin: "builtin"}
	loaded := core.Loaded{ID: r.id, Format: formats[r.format], Name: r.module.Name, URL: r.module.URL, Path: r.module.Path, Main: r == l.entry}
	if loaded.Path != "" {
		loaded.Dir = filepath.Dir(loaded.Path)
	}
	if r.format == loader.Builtin {
		loaded.Name = bundle.Contents().Modules[r.module.URL]
	}
	return loaded
}

func (l *linker) Content(id int) string { return l.records[id].module.Code }

func (l *linker) BuiltinModules() []string {
	return loader.NodeModules(maps.Keys(bundle.Contents().Modules))
}

func (l *linker) GlobalScript(name string) string { return bundle.Contents().Globals[name] }

func (l *linker) RemapStack(frames string) string {
	return stack.Remap(frames, func(name string) (*stack.Map, bool) {
		m := l.named(name)
		if m == nil {
			return nil, false
		}
		return l.session.SourceMap(m), true
	})
}
