// Package options holds what the command line decided and a worker needs.
// It crosses the process boundary, so it is plain data with absolute paths.
package options

import "time"

// Options configures the loading and running of files.
type Options struct {
	// Cwd is the working directory that every file starts in.
	Cwd string
	// Env holds the NAME=value pairs of --env-file. The real environment wins.
	Env []string
	// Args are the program's arguments under `avril run`.
	Args []string
	// MaxHeapMB bounds a file's heap, buffers and Wasm memory together.
	MaxHeapMB int
	// Color says that output ends up on a terminal that wants colour.
	Color bool

	Authority Authority
	Modules   Modules
	Test      Test
	Program   Program
}

// Program holds what Node's flags ask of `avril run`.
type Program struct {
	// NodeFlags are those flags as typed.
	NodeFlags []string
	// Source is the code of -e or -p, which stands for a file called InlineName in Cwd.
	Source *string
	// Extension tells the language of Source, unless it is empty.
	Extension string
	// Require and Import are loaded before the program.
	Require, Import []string
}

// InlineName is the file name of code on the command line.
const InlineName = "[eval]"

// Authority is the permission flags as typed.
type Authority struct {
	// None is -0 and All is -A.
	None, All bool
	// Allow and Deny map a kind ("read", "js-exec", ...) to its values.
	// A kind that is present with no values is the bare flag.
	Allow, Deny map[string][]string
	// Include lists the --include specifiers.
	Include []string
	// Pinned holds the paths that the values stood for when the run began; see capability.Pin.
	Pinned map[string][]string
}

// Modules says how specifiers are resolved and where fetched sources are kept.
type Modules struct {
	// CacheDir is empty when the user has no cache folder.
	CacheDir string
	// JSRRegistry and Lock are empty for their defaults.
	JSRRegistry, Lock       string
	Frozen, Offline, Vendor bool
	Conditions              []string
}

// Test holds what only `avril test` uses.
type Test struct {
	Filter                  string
	NoRun, Only, ForbidOnly bool
	// Timeout is nil when each test API's own default applies.
	Timeout *time.Duration
	// ProgressTimeout is how long a file may go without progress.
	ProgressTimeout time.Duration
	// SharedIsolate is --isolation=none.
	SharedIsolate bool
	Shuffle       bool
	NoLocals      bool
	// TrackModules asks for report.FileEnd's Modules.
	TrackModules bool
	// Coverage asks for report.FileEnd's Coverage.
	Coverage bool
	// CPUProfileDir receives a .cpuprofile for each file, when set.
	CPUProfileDir string
}

// Job is one run of one file.
type Job struct {
	// Entry is an absolute path or a URL.
	Entry string
	// Seed is the run's seed; the worker mixes it with the project-relative path.
	Seed uint64
	// Fresh says that files may have changed since the previous job.
	Fresh bool
	// Bail is the number of failed tests after which the file starts no more, or 0.
	Bail int
	// LogDir is the file's own folder under --log-dir, or empty.
	LogDir string
	// Env holds NAME=value pairs for this file alone, over all others.
	Env []string
}
