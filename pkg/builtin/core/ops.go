// Package core holds the ops of the module that every isolate loads.
package core

import (
	"errors"
	"syscall"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops is the group "core".
func Ops() []op.Op {
	return []op.Op{
		// write reports false once the reader has gone.
		op.Sync("write", op.Pure(), func(h *op.Host, fd int, data []byte) bool { return !errors.Is(h.Write(fd, data), syscall.EPIPE) }),
		op.Sync("changeFlags", op.Needs(everyKind()...), changeFlags),
	}
}

// Loaded is a module that is ready to run, with all that it imports statically.
type Loaded struct {
	// ID is for the natives, and for content.
	ID int
	// Format is "module", "commonjs", "json", "text", "bytes" or "builtin".
	Format string
	// Name is the script's name in stacks, which is how an importer is identified.
	// For a builtin it is the name to give requireBuiltin.
	Name string
	URL  string
	// Path and its Dir are empty unless the module is a local file.
	Path, Dir string
	Main      bool
}

// Linker is one isolate's module table. Only the func that FetchImport returns leaves the isolate's thread.
type Linker interface {
	// Require loads for `require` in the module called from.
	Require(from, specifier string) (Loaded, error)
	// BeginImport starts to load for `import()`. AdvanceImport gives the id to
	// evaluate, or nil when FetchImport has to read more modules first.
	BeginImport(from, specifier, attribute string) (walk int)
	AdvanceImport(walk int) (*int, error)
	FetchImport(walk int) func()
	// Resolve gives a specifier's URL, by the rules of `require` or of `import`.
	Resolve(from, specifier string, require bool) (string, error)
	Describe(id int) Loaded
	// Content is the text of a JSON, text or bytes module.
	Content(id int) string
	// Builtin compiles one of avril's own scripts.
	Builtin(name string) (id int, err error)
	// BuiltinModules lists Node's modules, each by its shortest name.
	BuiltinModules() []string
	// GlobalScript names the builtin that exports a global.
	GlobalScript(name string) string
	RemapStack(frames string) string
}

// Modules is the op.State through which the ops find their isolate's Linker.
type Modules struct {
	Linker
	// ChangeFlags sets V8's flags.
	ChangeFlags func(flags string)
}

func linker(h *op.Host) Linker { return op.State[Modules](h).Linker }

// ModuleOps is the group "modules". The loader makes the checks.
func ModuleOps() []op.Op {
	loads := op.Needs(capability.JSExec)
	return []op.Op{
		op.Sync("load", loads, func(h *op.Host, from, specifier string) (Loaded, error) {
			return linker(h).Require(from, specifier)
		}),
		op.Sync("beginImport", loads, func(h *op.Host, from, specifier, attribute string) int {
			return linker(h).BeginImport(from, specifier, attribute)
		}),
		op.Sync("advanceImport", loads, func(h *op.Host, walk int) (*int, error) { return linker(h).AdvanceImport(walk) }),
		op.Async("fetchImport", loads, func(h *op.Host, walk int) func() { return linker(h).FetchImport(walk) }),
		op.Sync("resolve", loads, func(h *op.Host, from, specifier string, require bool) (string, error) {
			return linker(h).Resolve(from, specifier, require)
		}),
		op.Sync("describe", op.Pure(), func(h *op.Host, id int) Loaded { return linker(h).Describe(id) }),
		op.Sync("content", op.Pure(), func(h *op.Host, id int) string { return linker(h).Content(id) }),
		op.Sync("contentBytes", op.Pure(), func(h *op.Host, id int) []byte { return append([]byte{}, linker(h).Content(id)...) }),
		op.Sync("compileBuiltin", op.Pure(), func(h *op.Host, name string) (int, error) { return linker(h).Builtin(name) }),
		op.Sync("builtinModules", op.Pure(), func(h *op.Host) []string { return linker(h).BuiltinModules() }),
		op.Sync("globalScript", op.Pure(), func(h *op.Host, name string) string { return linker(h).GlobalScript(name) }),
		op.Sync("remapStack", loads, func(h *op.Host, frames string) string { return linker(h).RemapStack(frames) }),
	}
}
