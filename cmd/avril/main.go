// Avril runs JavaScript and TypeScript tests and programs on V8.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"avril/pkg/builtin/bundle"
	"avril/pkg/builtin/process"
	"avril/pkg/discovery"
	"avril/pkg/runner"
	"avril/pkg/watch"
	"avril/pkg/wire"
	"avril/pkg/worker"
)

// version is set by the linker for a release.
var version = "dev"

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	var pool *runner.Pool
	process.Version = version
	if len(args) > 0 && args[0] == wire.WorkerArg {
		return worker.Main()
	}
	if len(args) > 0 && args[0] == "test" {
		pool = runner.StartPool()
		defer pool.Close()
	}
	in, err := parse(args)
	if errors.Is(err, errHelpShown) {
		return runner.ExitOK
	}
	if err != nil {
		return usageError(in.command, err)
	}
	switch in.command {
	case "test":
		return runTests(in, pool)
	case "run":
		return runProgram(&in.Run)
	case "types":
		return output(bundle.Types())
	case "completions":
		return output(completions(in.model, in.Completions.Shell))
	default:
		return output(fmt.Sprintf("avril %s (V8 %s)\n", version, worker.EngineVersion()))
	}
}

func runTests(in *invocation, pool *runner.Pool) int {
	config, err := in.Test.config(in.replay)
	if err != nil {
		return usageError("test", err)
	}
	session := runner.NewSession(pool, config)
	passed, ref := false, in.Test.Changed.or("HEAD")
	switch {
	case in.Test.Watch:
		err = watch.Watch(session, ref)
	case ref != "":
		passed, err = watch.RunChanged(session, ref)
	default:
		passed = session.RunAll()
	}
	if code := session.Close(passed); err == nil {
		return code
	}
	return usageError("test", err)
}

func runProgram(f *runFlags) int {
	o, err := f.Shared.options()
	if err != nil {
		return usageError("run", err)
	}
	o.Args, o.Program = f.Args, f.Node
	o.Authority.Include = slices.Concat(o.Authority.Include, f.Node.Require, f.Node.Import)
	if discovery.IsURL(f.File) {
		return worker.RunProgram(o, f.File)
	}
	return worker.RunProgram(o, absolute(f.File, o.Cwd))
}

func output(text any) int {
	if _, err := fmt.Printf("%s", text); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return runner.ExitFailed
	}
	return runner.ExitOK
}

func usageError(command string, err error) int {
	fmt.Fprintf(os.Stderr, "error: %v\nSee `%s --help`.\n", err, strings.TrimSpace("avril "+command))
	return runner.ExitUsage
}
