package loader

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"avril/pkg/capability"
	"avril/pkg/loader/lexer"
	"avril/pkg/loader/resolve"
)

// grant is the implicit js-exec of a session's entries. A nil grant covers nothing.
type grant struct {
	mu sync.Mutex
	// covered holds the paths and URLs that the entries, and the literal imports from them, have reached.
	covered map[string]bool
	// reach holds the folders and origins that a literal import may lead into, each with a final slash.
	reach []string
	// included holds the folders of --include, where a computed import may lead too.
	included []string
	opened   bool
}

func asFolder(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

func within(folders []string, place string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(place, folder) })
}

func (g *grant) extend(folder string) {
	if folder = asFolder(folder); !within(g.reach, folder) {
		g.reach = append(g.reach, folder)
	}
}

// open adds an entry, and with the first one the project and the --include roots.
func (g *grant) open(r resolver, entry *target) error {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.addRoot(entry)
	if g.opened {
		return nil
	}
	g.extend(r.search.Real(r.Root()))
	for _, specifier := range r.options.Authority.Include {
		if dir := filepath.Clean(resolve.Join(r.options.Cwd, specifier)); r.search.Stat(dir).Kind == resolve.Directory {
			g.included = append(g.included, asFolder(r.search.Real(dir)))
			g.extend(r.search.Real(dir))
			continue
		}
		t, err := r.typed(specifier)
		if err != nil && schemeOf(specifier) == "" && !resolve.IsPath(specifier) {
			t, err = r.resolve(r.options.Cwd, specifier)
		}
		if err != nil {
			return fmt.Errorf("--include=%s: %s", specifier, err.Error())
		}
		g.addRoot(t)
	}
	g.opened = true
	return nil
}

func (g *grant) addRoot(t *target) {
	g.covered[t.grantKey()] = true
	switch {
	case t.remote && !t.inPackage():
		g.extend(originOf(t.url))
	case t.packageDir != "":
		g.extend(t.packageDir)
	case t.path != "":
		g.extend(filepath.Dir(t.path))
	}
}

// covers says whether the grant reaches t, and remembers it if so.
func (g *grant) covers(from *Module, r Request, t *target) bool {
	if g == nil || t.path != "" && !isCode(t.extension) && t.extension != ".json" && t.extension != ".node" {
		return false
	}
	literal := isLiteral(from, r)
	g.mu.Lock()
	defer g.mu.Unlock()
	place := t.grantKey()
	if literal = literal && g.covered[withoutHash(from.place())]; literal && t.packageDir != "" {
		g.extend(t.packageDir)
	}
	if literal && (within(g.reach, place) || t.inPackage() || schemeOf(place) == "data") || within(g.included, place) {
		g.covered[place] = true
	}
	return g.covered[place]
}

// follows says whether the grant reaches a URL that first has led to, and remembers it if so.
func (g *grant) follows(first, hop *target) bool {
	if g == nil {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.covered[first.grantKey()] && (hop.inPackage() || within(g.reach, hop.url)) {
		g.covered[hop.grantKey()] = true
	}
	return g.covered[hop.grantKey()]
}

func (t *target) grantKey() string { return cmp.Or(t.jsr, withoutHash(t.place())) }

func withoutHash(place string) string {
	if isWeb(place) {
		place, _, _ = strings.Cut(place, "#")
	}
	return place
}

func isLiteral(from *Module, r Request) bool {
	return r.Mode == Static || from.literals.get(from.findLiterals)[r.Specifier]
}

func (m *Module) findLiterals() map[string]bool {
	literals, _ := lexer.Literals(m.Code)
	if m.Transformed() {
		// esbuild folds import("./a" + ".ts") into a literal, which the source does not have.
		maps.DeleteFunc(literals, func(specifier string, _ bool) bool { return !strings.Contains(m.source, specifier) })
	}
	return literals
}

// authorise judges one import. It runs every time, because the module may be in memory from another file's grant.
func (s *Session) authorise(from *Module, r Request, t *target) error {
	switch {
	case t.builtin:
		return nil
	case t.path != "" && s.isRemote(from) && !t.inPackage():
		return remoteDenied(t.path)
	case t.path != "" && r.wantsData():
		_, err := s.caps.CheckPath(capability.Read, t.path, true)
		return err
	case t.remote:
		s.sawRemote.Store(true)
	}
	return s.checkImport(t, r, s.grant.covers(from, r, t))
}

func (s *Session) authoriseHop(first, hop *target, r Request) error {
	return s.checkImport(hop, r, s.grant.follows(first, hop))
}

// checkImport keeps the grant to code and JSON: it is no way to download other things.
func (s *Session) checkImport(t *target, r Request, covered bool) error {
	return s.caps.CheckImport(t.place(), covered && (!t.remote || t.inPackage() || !r.wantsData()), t.alias)
}

func (s *Session) isRemote(m *Module) bool {
	return m.Path == "" && (isWeb(m.URL) || schemeOf(m.URL) == "data" && s.sawRemote.Load())
}

func remoteDenied(path string) error {
	return &capability.Denied{Kind: capability.JSExec, Resource: path, Remedy: "a remote module never imports a local file"}
}

// mayProbe judges learning whether a path exists: that takes the authority to read it or to import it.
func (s *Session) mayProbe(from *Module, r Request, path string) error {
	if s.isRemote(from) {
		return remoteDenied(path)
	}
	_, err := s.caps.CheckPath(capability.Read, path, true)
	if err == nil || r.wantsData() {
		return err
	}
	// Only the place counts here, not the kind of file.
	return s.caps.CheckImport(path, s.grant.reaches(from, r, s.loader.current().files.Real(filepath.Clean(path))))
}

func (g *grant) reaches(from *Module, r Request, path string) bool {
	if g == nil {
		return false
	}
	literal := isLiteral(from, r)
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.covered[path] || within(g.included, path) || literal && g.covered[from.place()] && within(g.reach, path)
}

// explain words a failure to resolve. Where the importer may not look, the answer is the same whatever is there.
func (s *Session) explain(from *Module, r Request, err error) error {
	missing, ok := errors.AsType[*missingError](err)
	if !ok {
		return err
	}
	if filepath.IsAbs(missing.subject) {
		if denied, ok := errors.AsType[*capability.Denied](s.mayProbe(from, r, missing.subject)); ok {
			return denied
		}
	}
	return missing.worded(from, r)
}
