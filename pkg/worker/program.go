package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"avril/pkg/builtin/process"
	"avril/pkg/guest"
	"avril/pkg/harness/engine"
	"avril/pkg/op"
	"avril/pkg/options"
	"avril/pkg/proctree"
	"avril/pkg/v8host"
)

// RunProgram is `avril run`: it runs entry in this process, and returns the exit code.
func RunProgram(o *options.Options, entry string) int {
	proctree.Adopt()
	// Below another avril, what a script leaves behind is that one's to end.
	var host atomic.Pointer[op.Host]
	killStrays := func() {
		if h := host.Load(); h != nil && h.Spawned.Load() && !proctree.Supervised() {
			proctree.KillDescendants()
		}
	}
	process.DieOfSignals(killStrays)
	defer process.HoldIfDying()
	defer killStrays()
	r, err := guest.NewRuntime(o, showDownload)
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	defer r.Loader.Close()
	g, err := r.NewGuest(entry, nil)
	defer func() { g.Close() }() // NewGuest gives a guest to close even when it fails
	host.Store(g.Host)
	process.Launch(g.Host, o.Program)
	code := 1
	g.Host.Write = writeStandard
	g.Host.Block = func(string) (context.Context, func()) { return g.Host.Ctx, func() {} }
	g.OnOutOfMemory = func() { fmt.Fprintln(os.Stderr, "error:", v8host.OutOfMemory()) }
	binding := op.State[engine.Binding](g.Host)
	binding.Patient = func() {}
	binding.Exit = func(status int) {
		code = status
		g.SaveCode()
		g.Halt()
	}
	if err == nil {
		err = run(g, entry, &o.Program)
	}
	if !g.Isolate.Terminated() {
		fmt.Fprintln(os.Stderr, g.Explain(err))
	}
	return code
}

// run never returns nil: a program ends by being halted.
func run(g *guest.Guest, entry string, p *options.Program) error {
	id, err := g.Load(entry)
	if err != nil {
		return err
	}
	preloads := map[string]any{"require": p.Require, "import": p.Import, "inline": p.Source != nil}
	if err := g.Call("invoke", nil, "harness/engine/program", "runProgram", id, preloads); err != nil {
		return err
	}
	return g.Run(func() (time.Time, bool) { return time.Time{}, false })
}

func writeStandard(fd int, data []byte) error {
	out := os.Stdout
	if fd == 2 {
		out = os.Stderr
	}
	_, err := out.Write(data)
	return os.NewSyscallError("write", errors.Unwrap(err))
}

// showDownload prints a whole line, because the program may be writing to the terminal too.
func showDownload(text string) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintln(os.Stderr, text)
	}
}
