// Package test checks avril's behaviour through the real binary, which `make test` builds first.
package test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp")

// commands are the scripts' own. Each test file adds its share in init.
var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){}

// binary is the avril under test, and sharedCache a cache folder that stays warm between scripts.
var binary, sharedCache string

func TestMain(m *testing.M) {
	var err error
	if binary, err = filepath.Abs("../bin/avril"); err == nil {
		_, err = os.Stat(binary)
	}
	if err == nil {
		sharedCache, err = os.MkdirTemp("", "avril-test-cache")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err, "(run the tests with `make test`)")
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(sharedCache)
	os.Exit(code)
}

func TestScripts(t *testing.T) {
	areas, err := filepath.Glob("testdata/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		if scripts, _ := filepath.Glob(area + "/*.txtar"); len(scripts) == 0 {
			continue
		}
		t.Run(filepath.Base(area), func(t *testing.T) {
			testscript.Run(t, testscript.Params{Dir: area, Cmds: commands, UpdateScripts: *update, Setup: setUp, Condition: condition})
		})
	}
}

func setUp(env *testscript.Env) error {
	env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
	env.Setenv("XDG_CACHE_HOME", sharedCache)
	env.Setenv("REPO", filepath.Dir(filepath.Dir(binary)))
	return nil
}

func condition(name string) (bool, error) {
	if name == "rogchap" {
		return os.Getenv("V8GO") == "rogchap", nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

func init() {
	// `status N program args...` is exec that wants exactly this exit code.
	commands["status"] = func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		if err := ts.Exec(args[1], args[2:]...); err != nil {
			exit, ok := err.(interface{ ExitCode() int })
			if !ok {
				ts.Fatalf("%v", err)
			}
			code = exit.ExitCode()
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit code %d, want %s", code, args[0])
		}
	}
}
