package watch

import (
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"avril/pkg/capability"
	"avril/pkg/discovery"
	"avril/pkg/loader"
	"avril/pkg/loader/lexer"
	"avril/pkg/options"
)

// scanner finds module graphs with the workers' own resolver, and runs no code.
type scanner struct {
	loader *loader.Loader
	caps   *capability.Set
	// imports holds each module's imports.
	imports sync.Map
}

type imports struct {
	requests []loader.Request
	// computed says that only running the module would show them all.
	computed bool
}

// scan records the graphs of files as far as literal specifiers show them.
func (g graphs) scan(o options.Options, files []discovery.File) error {
	// Remote modules never import local files, so nothing needs to be downloaded or kept.
	o.Modules = options.Modules{Offline: true, Conditions: o.Modules.Conditions, Lock: o.Modules.Lock, JSRRegistry: o.Modules.JSRRegistry}
	o.Authority, o.Test.TrackModules = options.Authority{}, true
	caps, err := capability.New(o.Authority, o.Cwd)
	if err != nil {
		return err
	}
	l, err := loader.New(&o, "", func(string) bool { return false }, nil)
	if err != nil {
		return err
	}
	defer l.Close()
	s := &scanner{loader: l, caps: caps}
	found := make([][]string, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range files {
		group.Go(func() error {
			found[i] = s.graph(f.Entry)
			return nil
		})
	}
	err = group.Wait()
	for i, f := range files {
		g.set(f, found[i])
	}
	return err
}

// graph passes over what fails to load: the session still notes the file, and the run will say why.
func (s *scanner) graph(entry string) (paths []string) {
	session := s.loader.Session(s.caps)
	seen := map[*loader.Module]bool{}
	var visit func(m *loader.Module, err error)
	visit = func(m *loader.Module, err error) {
		if err != nil || seen[m] || m.Path == "" || isInstalled(m.Path) {
			return
		}
		seen[m] = true
		found := s.importsOf(m)
		if found.computed {
			paths = append(paths, anyInput)
		}
		for _, request := range found.requests {
			visit(session.Import(m, request))
		}
	}
	visit(session.Entry(entry))
	return append(paths, session.Files()...)
}

func (s *scanner) importsOf(m *loader.Module) imports {
	if known, found := s.imports.Load(m); found {
		return known.(imports)
	}
	var requests []loader.Request
	add := func(specifier string, mode loader.Mode) {
		if !strings.HasPrefix(specifier, "node:") && !strings.HasPrefix(specifier, "avril:") {
			requests = append(requests, loader.Request{Specifier: specifier, Mode: mode})
		}
	}
	for _, specifier := range lexer.Statements(m.Code) {
		add(specifier, loader.Static)
	}
	literals, computed := lexer.Literals(m.Code)
	for specifier := range literals {
		add(specifier, loader.Dynamic)
		add(specifier, loader.Require)
	}
	found := imports{requests, computed}
	s.imports.Store(m, found)
	return found
}

func isInstalled(path string) bool { return strings.Contains(path, "/node_modules/") }
