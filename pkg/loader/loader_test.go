package loader

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"avril/pkg/capability"
	"avril/pkg/options"
)

// fixture is a project on disk. What guests can observe is tested through the binary instead.
type fixture struct {
	*testing.T
	options.Options
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t}
	f.Cwd = must(filepath.EvalSymlinks(t.TempDir()))
	f.Modules.CacheDir, f.Test.TrackModules = t.TempDir(), true
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *fixture) write(name, content string) {
	if err := os.WriteFile(filepath.Join(f.Cwd, name), []byte(content), 0o600); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) loader(engine string) *Loader {
	l := must(New(&f.Options, engine, func(name string) bool { return name == "node:fs" }, nil))
	f.Cleanup(l.Close)
	return l
}

func (f *fixture) session(l *Loader) *Session {
	return l.Session(must(capability.New(f.Authority, f.Cwd)))
}

func TestAModuleKeepsItsPointerUntilItChanges(t *testing.T) {
	f := newFixture(t)
	f.write("a.ts", "")
	f.write("b.ts", "export class B { n = 1 }")
	l := f.loader("13.6")
	s, r := f.session(l), Request{Specifier: "./b.js"}
	entry := must(s.Entry("a.ts"))
	reload := func() *Module {
		l.Invalidate()
		return must(s.Import(entry, r))
	}
	first := reload()
	if !s.Loaded(entry, r) || reload() != first {
		t.Error("an unchanged module was loaded again")
	}

	before := must(os.Stat(first.Path)).ModTime()
	f.write("b.ts", "export class B { n = 2 }")
	if err := os.Chtimes(first.Path, before, before); err != nil {
		t.Fatal(err)
	}
	if code := reload().Code; !strings.Contains(code, "n = 2") {
		t.Errorf("an edit of the same size and time gave %s", code)
	}
	f.write("tsconfig.json", `{"compilerOptions": {"target": "ES2020"}}`)
	if code := reload().Code; !strings.Contains(code, "this.n = 2") {
		t.Errorf("a new tsconfig.json gave %s", code)
	}

	if _, err := s.Import(entry, Request{Specifier: "./later.ts"}); !errors.As(err, new(*Error)) {
		t.Errorf("a missing file gave %v", err)
	}
	for _, name := range []string{"a.ts", "b.ts", "tsconfig.json", "later.ts"} {
		if !slices.Contains(s.Files(), filepath.Join(f.Cwd, name)) {
			t.Errorf("%s is not in %v", name, s.Files())
		}
	}
}

func TestCompiledOutlivesTheProcessForOneEngine(t *testing.T) {
	f := newFixture(t)
	f.write("a.ts", "import 'fs'; export const a: number = 1")
	want := &Compiled{ESM, []Request{{"fs", "", Static, 1, 8}, {"./b", "json", Dynamic, 70000, 2}}, []byte("bytecode")}
	l := f.loader("13.6")
	first := must(f.session(l).Entry("a.ts"))
	first.SetCompiled(want)
	l.Close()
	again := must(f.session(f.loader("13.6")).Entry("a.ts"))
	if !reflect.DeepEqual(again.Compiled(), want) || again.Code != first.Code || again.mappings != first.mappings {
		t.Errorf("got %+v", again.Compiled())
	}
	if must(f.session(f.loader("13.6 --flag")).Entry("a.ts")).Compiled() != nil {
		t.Error("another engine's code was served")
	}
}

func TestFinishedFilesLeaveMemory(t *testing.T) {
	f := newFixture(t)
	f.Modules.CacheDir = ""
	f.write("shared.js", "")
	f.write("own.js", "")
	f.write("entry.js", "")
	l := f.loader("13.6")
	var shared *Module
	for i := range 5 * idleSessions {
		s := f.session(l)
		entry := must(s.Entry(fmt.Sprintf("file://%s/entry.js?%d", f.Cwd, i)))
		must(s.Import(entry, Request{Specifier: fmt.Sprint("./own.js?", i)}))
		m := must(s.Import(entry, Request{Specifier: "./shared.js"}))
		if i > 0 && m != shared {
			t.Fatalf("the shared module was dropped at %d", i)
		}
		shared = m
		s.Release()
		if len(l.slots) > 2*idleSessions+1 {
			t.Fatalf("%d modules are held after %d files", len(l.slots), i+1)
		}
	}
}
