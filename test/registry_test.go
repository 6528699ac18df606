package test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"avril/pkg/packages/registrytest"
)

// registries holds the running servers by URL, for the scripts that run side by side.
var registries sync.Map

func registryNamed(ts *testscript.TestScript, variable string) *registrytest.Server {
	server, ok := registries.Load(ts.Getenv(variable))
	if !ok {
		ts.Fatalf("no server was started as %s", variable)
	}
	return server.(*registrytest.Server)
}

// `serve DIR NAME` serves a folder as registrytest describes, and sets $NAME to its URL and $NAME_HOST to its host:port.
func serveRegistry(ts *testscript.TestScript, _ bool, args []string) {
	server := registrytest.Start(ts.MkAbs(args[0]), ts.Getenv)
	ts.Defer(server.Close)
	registries.Store(server.URL, server)
	ts.Setenv(args[1], server.URL)
	ts.Setenv(args[1]+"_HOST", server.Listener.Addr().String())
	// A port may come round again, so no other script's copies may be in the cache.
	ts.Setenv("XDG_CACHE_HOME", ts.Getenv("WORK")+"/.cache")
}

// `requests NAME` prints the paths that a server was asked for since the last time.
func printRequests(ts *testscript.TestScript, _ bool, args []string) {
	out := ts.Stdout()
	for _, path := range registryNamed(ts, args[0]).TakeRequests() {
		_, _ = fmt.Fprintln(out, path)
	}
}

// `unplug NAME` makes a server cut every connection, while it keeps its port.
func unplugRegistry(ts *testscript.TestScript, _ bool, args []string) {
	registryNamed(ts, args[0]).Unplug()
}

// `expand FILE...` replaces $NAME in the files.
func expandFiles(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o600))
	}
}

// `overwrite PATTERN FILE` copies FILE over the one file that matches PATTERN.
func overwriteMatch(ts *testscript.TestScript, _ bool, args []string) {
	matches, err := filepath.Glob(ts.MkAbs(args[0]))
	if err != nil || len(matches) != 1 {
		ts.Fatalf("%s matches %q (%v)", args[0], matches, err)
	}
	ts.Check(os.WriteFile(matches[0], []byte(ts.ReadFile(args[1])), 0o600))
}

func init() {
	commands["serve"] = serveRegistry
	commands["requests"] = printRequests
	commands["unplug"] = unplugRegistry
	commands["expand"] = expandFiles
	commands["overwrite"] = overwriteMatch
}
