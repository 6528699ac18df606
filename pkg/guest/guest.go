// Package guest is one isolate with all that its code needs: ops, modules and an event loop.
// It knows nothing of tests.
package guest

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"avril/pkg/builtin/bundle"
	"avril/pkg/builtin/core"
	"avril/pkg/capability"
	"avril/pkg/coverage"
	"avril/pkg/loader"
	"avril/pkg/op"
	"avril/pkg/options"
	"avril/pkg/v8host"
)

// Runtime is what the guests of one process share.
type Runtime struct {
	Options *options.Options
	Loader  *loader.Loader
	CPUs    int
	// Coverage is for the guest whose turn it is.
	Coverage coverage.Recorder
	caps     *capability.Set
	environ  func() []string
	started  atomic.Bool
}

// NewRuntime sets the process up. Call it once.
func NewRuntime(o *options.Options, progress func(string)) (*Runtime, error) {
	caps, err := capability.New(o.Authority, o.Cwd)
	if err != nil {
		return nil, err
	}
	index := bundle.Contents()
	engine := v8host.Configure(o.MaxHeapMB, index.GlobalNames)
	if o.Test.Coverage {
		engine += v8host.ConfigureCounting()
	}
	modules, err := loader.New(o, engine, func(name string) bool { return index.Modules[name] != "" }, progress)
	return &Runtime{Options: o, Loader: modules, CPUs: runtime.GOMAXPROCS(0), caps: caps, environ: sync.OnceValue(os.Environ)}, err
}

// Guest is for one goroutine at a time, except where a method says otherwise.
type Guest struct {
	Host    *op.Host
	Isolate *v8host.Isolate
	// OnOutOfMemory runs inside V8's collector, just before the guest is halted.
	OnOutOfMemory func()

	runtime *Runtime
	linker  *linker
	cancel  context.CancelFunc

	completions chan completion
	tasks       map[int]*op.Task
	lastTask    int
	// busySince is when the running call began, in Unix nanoseconds; 0 while the guest waits.
	busySince atomic.Int64
	// inOp is one more than the number of the running sync op.
	inOp atomic.Int32
	// changesFiles says that the guest has used an op that can change files, and
	// sawOutside that it has dealt with the outside since the loader last looked.
	changesFiles, sawOutside bool
}

// NewGuest makes an isolate for an entry, with its own child of the run's authority.
// The caller completes Host before anything runs. env wins over all other variables.
func (r *Runtime) NewGuest(entry string, env []string) (*Guest, error) {
	g := &Guest{runtime: r, completions: make(chan completion, 16), OnOutOfMemory: func() {}}
	g.Host = &op.Host{Caps: r.caps.Child(), Env: op.NewEnv(r.Options.Env, r.environ(), env), Entry: entry, Args: r.Options.Args, Color: r.Options.Color, CPUs: r.CPUs}
	g.Host.Ctx, g.cancel = context.WithCancel(context.Background())
	g.Host.SetCwd(r.Options.Cwd)
	g.linker = newLinker(g)
	if !r.started.Swap(true) && filepath.IsAbs(entry) {
		// The first isolate is slow to make, and no other file has a use for the other cores yet.
		var reading sync.WaitGroup
		defer reading.Wait()
		reading.Go(func() { _, _ = g.linker.session.Entry(entry) }) // Load meets any error again.
	}
	g.Isolate = v8host.New(g)
	if r.Options.Test.Coverage {
		g.Isolate.StartCounting()
	}
	g.Host.RedetectTimeZone = g.Isolate.RedetectTimeZone
	*op.State[core.Modules](g.Host) = core.Modules{Linker: g.linker, ChangeFlags: v8host.ChangeFlags}
	id, err := g.linker.Builtin("core/core")
	if err == nil {
		err = g.Isolate.Boot(id)
	}
	return g, err
}

// Load compiles and links an entry with its static imports, and runs none of it.
// The result is for the core's evaluateEntry.
func (g *Guest) Load(entry string) (int, error) {
	g.Host.Entry = entry
	return g.linker.loadEntry(entry)
}

// Current reports whether loading again would give the modules that Load gave.
func (g *Guest) Current() bool { return g.linker.current() }

// Session is the guest's view of the loader.
func (g *Guest) Session() *loader.Session { return g.linker.session }

// RemapStack maps stack lines to the source. Any goroutine may call it.
func (g *Guest) RemapStack(frames string) string { return g.linker.RemapStack(frames) }

// Module finds a loaded module by its name in stacks, or returns nil. Any goroutine may call it.
func (g *Guest) Module(name string) *loader.Module { return g.linker.named(name) }

// Explain prints an error of Load or of a call as the guest would have seen it.
func (g *Guest) Explain(err error) string {
	e := op.Exception(err)
	text := e.Message
	if e.Name != "" {
		text = e.Name + ": " + text
	}
	if frames := g.RemapStack(e.Frames); frames != "" {
		text += "\n" + frames
	}
	return text
}

// ChangedFiles reports whether the guest may have changed a file.
func (g *Guest) ChangedFiles() bool { return g.changesFiles }

// OutOfMemory implements v8host.Delegate.
func (g *Guest) OutOfMemory() {
	g.OnOutOfMemory()
	g.Halt()
}

// Halt stops the guest's code and all its waiting. Any goroutine may call it, and repeat it.
func (g *Guest) Halt() {
	g.Isolate.Terminate()
	g.cancel()
}

// Close ends what the guest left running or open.
func (g *Guest) Close() {
	g.cancel()
	g.Host.Close()
}

// SaveCode keeps the code that V8 compiled, which by now includes every function that ran.
func (g *Guest) SaveCode() {
	if !g.Isolate.Terminated() {
		g.linker.saveCode()
	}
}

// Dispose frees a closed guest.
func (g *Guest) Dispose() {
	g.Isolate.Dispose()
	g.linker.session.Release()
}
