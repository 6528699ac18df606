package main

import (
	"fmt"

	"github.com/alecthomas/kong"

	"avril/pkg/discovery"
	"avril/pkg/options"
)

// commandLine is the grammar. Beside kong's tags, `replay:"no"` keeps a flag out of reproduce
// lines, `complete` says that its value is a "file" or a "dir", and `empty:"ok"` allows `--flag=`.
// A zero field must mean the default, because a command line without flags never meets kong.
type commandLine struct {
	Version bool `short:"V" help:"Print the versions of avril and V8."`

	Test        testFlags `cmd:"" help:"Run test files, each in its own isolate."`
	Run         runFlags  `cmd:"" help:"Run a program. 'avril FILE' is short for this. Node's -e, -p, --require and --import work too."`
	Types       struct{}  `cmd:"" help:"Print the TypeScript declarations of the avril: modules."`
	Completions struct {
		Shell string `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh and fish."`
	} `cmd:"" help:"Print a shell's completion script."`
}

type runFlags struct {
	File string   `arg:"" optional:"" help:"A path or an http(s) URL."`
	Args []string `arg:"" optional:"" help:"Everything after the file is the program's."`

	Node options.Program `kong:"-"`

	Shared sharedFlags `embed:""`
}

type testFlags struct {
	Paths []string `arg:"" optional:"" help:"Files, folders, quoted globs or http(s) URLs. The default is the working directory."`

	Filter     string          `group:"Selection" placeholder:"TEXT" replay:"no" empty:"ok" help:"Run only the tests whose name contains TEXT."`
	Only       bool            `group:"Selection" help:"Honour 'only' in node:test files."`
	ForbidOnly bool            `group:"Selection" help:"Fail a file that uses 'only'."`
	NoRun      bool            `group:"Selection" help:"List the tests without running them."`
	Shard      discovery.Shard `group:"Selection" placeholder:"I/N" replay:"no" help:"Run every Nth of the sorted files, from the Ith."`
	Changed    optional        `group:"Selection" placeholder:"REF" replay:"no" help:"Run only the files affected by what differs from git's REF (default HEAD)."`
	Watch      bool            `group:"Selection" replay:"no" help:"Stay, and rerun the files that a change affects."`

	Jobs            *int     `group:"Running" short:"j" aliases:"concurrency" placeholder:"N" replay:"no" help:"Run N files at a time (default 1). Also --concurrency."`
	Parallel        bool     `group:"Running" replay:"no" help:"Run as many files at a time as there are CPUs to use."`
	Isolation       string   `group:"Running" enum:"isolate,process,none" default:"isolate" placeholder:"KIND" help:"Give each file its own isolate (default), its own process, or none."`
	Timeout         *int     `group:"Running" placeholder:"MS" help:"Time limit for tests that set none (default 5000 for avril:test)."`
	ProgressTimeout *int     `group:"Running" placeholder:"MS" help:"How long a file may go without progress (default 60000)."`
	Bail            optional `group:"Running" placeholder:"N" replay:"no" help:"Stop after N failures (default 1)."`
	Retry           int      `group:"Running" placeholder:"N" replay:"no" help:"Rerun a failed file up to N times, and report it as flaky if it passes."`
	Seed            *uint64  `group:"Running" placeholder:"N" replay:"no" help:"Fix Math.random and the order of --shuffle."`
	Shuffle         bool     `group:"Running" help:"Order files and tests by the seed."`
	Repeat          *int     `group:"Running" placeholder:"N" replay:"no" help:"Run with N seeds, and report how often each test failed."`

	JUnit      string   `group:"Reports" name:"junit" placeholder:"FILE" complete:"file" replay:"no" help:"Also write JUnit XML."`
	LogDir     string   `group:"Reports" placeholder:"DIR" complete:"dir" help:"Keep the output of failed files and their servers (default: AVRIL_TEST_LOG_DIR)."`
	LogDirEnv  string   `group:"Reports" placeholder:"NAME" help:"Export each file's log folder as NAME."`
	NoLocals   bool     `group:"Reports" help:"Print no variables for a test that spins."`
	Coverage   optional `group:"Reports" placeholder:"DIR" complete:"dir" replay:"no" help:"Print coverage, and write DIR/lcov.info (default coverage)."`
	CPUProfile string   `group:"Reports" name:"cpu-profile" placeholder:"DIR" complete:"dir" replay:"no" help:"Write a .cpuprofile for each file."`

	Shared sharedFlags `embed:""`
}

// sharedFlags mean the same to `avril test` and `avril run`.
type sharedFlags struct {
	EnvFile []string `group:"Environment" sep:"none" placeholder:"FILE" complete:"file" help:"Add variables that are not set already. A later file wins."`
	MaxHeap *int     `group:"Environment" placeholder:"MB" help:"Limit heap, buffers and Wasm memory together (default 2048)."`

	None    bool     `group:"Authority" short:"0" name:"allow-none" help:"Start from no authority. Any --allow-KIND implies this."`
	All     bool     `group:"Authority" short:"A" name:"allow-all" help:"Grant all authority, as with no flag."`
	Allow   grants   `group:"Authority" embed:"" prefix:"allow-" set:"verb=Grant"`
	Deny    grants   `group:"Authority" embed:"" prefix:"deny-" set:"verb=Refuse"`
	Include []string `group:"Authority" sep:"none" placeholder:"SPECIFIER" complete:"file" help:"Trust another module like an entry file, for computed imports."`

	CacheDir    string   `group:"Modules" placeholder:"DIR" complete:"dir" help:"Keep packages and compiled code here."`
	JSRRegistry string   `group:"Modules" name:"jsr-registry" placeholder:"URL" help:"Fetch jsr: packages from this registry."`
	Lock        string   `group:"Modules" placeholder:"FILE" complete:"file" help:"Use this lock file (default avril.lock beside avril.conf)."`
	Frozen      bool     `group:"Modules" help:"Fail if the lock file would change."`
	Offline     bool     `group:"Modules" help:"Download nothing."`
	Vendor      bool     `group:"Modules" help:"Keep remote sources under vendor/."`
	Conditions  []string `group:"Modules" short:"C" placeholder:"NAME" help:"Add conditions for package exports and imports."`
}

type grants struct {
	Read   optional `placeholder:"PATHS" complete:"file" help:"${verb} reading files."`
	Write  optional `placeholder:"PATHS" complete:"file" help:"${verb} writing files."`
	Net    optional `placeholder:"HOSTS" help:"${verb} the network."`
	Env    optional `placeholder:"NAMES" help:"${verb} environment variables."`
	Run    optional `placeholder:"PROGRAMS" help:"${verb} starting programs."`
	JSExec optional `name:"js-exec" placeholder:"PLACES" complete:"file" help:"${verb} loading modules."`
}

// optional is a repeatable flag whose value, if any, follows an equals sign.
type optional struct {
	bare   bool
	values []string
}

// IsBool keeps kong from taking the next argument as the value.
func (*optional) IsBool() bool { return true }

// Decode implements kong.MapperValue.
func (o *optional) Decode(ctx *kong.DecodeContext) error { //nolint:unparam // the signature is kong's
	if ctx.Scan.Peek().Type == kong.FlagValueToken {
		o.values = append(o.values, fmt.Sprint(ctx.Scan.Pop().Value))
	} else {
		o.bare = true
	}
	return nil
}

func (o optional) given() bool { return o.bare || len(o.values) > 0 }

// or returns the last value, bare for the flag alone, and "" without the flag.
func (o optional) or(bare string) string {
	if len(o.values) > 0 {
		return o.values[len(o.values)-1]
	}
	if o.bare {
		return bare
	}
	return ""
}
