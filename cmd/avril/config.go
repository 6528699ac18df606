package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"avril/pkg/capability"
	"avril/pkg/discovery"
	"avril/pkg/envfile"
	"avril/pkg/options"
	"avril/pkg/packages"
	"avril/pkg/project"
	"avril/pkg/report"
	"avril/pkg/runner"
)

const (
	defaultHeapMB     = 2048
	defaultProgressMS = 60_000
	// minHeapMB is what the runtime itself needs, and maxHeapMB fits V8's 4 GB cage.
	minHeapMB, maxHeapMB = 16, 4095
	maxJobs              = 1024
	// maxCount is also the most milliseconds that a timer can hold.
	maxCount = math.MaxInt32
)

func orDefault(flag *int, fallback int) int {
	if flag == nil {
		return fallback
	}
	return *flag
}

func inRange(flag string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("--%s must be from %d to %d, but is %d", flag, low, high, value)
	}
	return nil
}

// absolute leaves an absent path empty.
func absolute(path, cwd string) string {
	if path == "" {
		return ""
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(cwd, path)
}

func (f *sharedFlags) options() (*options.Options, error) {
	// os.Getwd would answer with $PWD, symlinks and all.
	cwd, err := syscall.Getwd()
	if err != nil {
		return nil, fmt.Errorf("the working directory is gone: %w", err)
	}
	o := &options.Options{
		Cwd:       cwd,
		MaxHeapMB: orDefault(f.MaxHeap, defaultHeapMB),
		Authority: options.Authority{None: f.None, All: f.All, Allow: f.Allow.byKind(), Deny: f.Deny.byKind(), Include: f.Include},
		Modules: options.Modules{
			CacheDir:    absolute(cmp.Or(f.CacheDir, defaultCacheDir()), cwd),
			JSRRegistry: f.JSRRegistry,
			Lock:        absolute(f.Lock, cwd),
			Frozen:      f.Frozen,
			Offline:     f.Offline,
			Vendor:      f.Vendor,
			Conditions:  f.Conditions,
		},
	}
	_, o.Color = report.DetectTerminal()
	if o.Authority, err = capability.Pin(o.Authority, cwd); err != nil {
		return nil, err
	}
	// One message for a malformed avril.conf or lock, in place of one for each file.
	p, err := project.Find(cwd)
	if err != nil {
		return nil, err
	}
	if err := packages.New(o.Modules, p, nil).Check(); err != nil {
		return nil, err
	}
	if o.Env, err = envfile.Load(f.EnvFile); err != nil {
		return nil, err
	}
	return o, inRange("max-heap", o.MaxHeapMB, minHeapMB, maxHeapMB)
}

func defaultCacheDir() string {
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "avril")
	}
	return ""
}

func (g *grants) byKind() map[string][]string {
	kinds := map[string][]string{}
	for kind, flag := range map[string]optional{
		"read": g.Read, "write": g.Write, "net": g.Net, "env": g.Env, "run": g.Run, "js-exec": g.JSExec,
	} {
		if flag.bare {
			kinds[kind] = nil
		} else if flag.given() {
			kinds[kind] = strings.Split(strings.Join(flag.values, ","), ",")
		}
	}
	return kinds
}

func (f *testFlags) config(replay []string) (*runner.Config, error) {
	o, err := f.Shared.options()
	if err != nil {
		return nil, err
	}
	progressMS := orDefault(f.ProgressTimeout, defaultProgressMS)
	o.Test = options.Test{
		Filter:          f.Filter,
		NoRun:           f.NoRun,
		Only:            f.Only,
		ForbidOnly:      f.ForbidOnly,
		ProgressTimeout: time.Duration(progressMS) * time.Millisecond,
		SharedIsolate:   f.Isolation == "none",
		Shuffle:         f.Shuffle,
		NoLocals:        f.NoLocals,
		TrackModules:    f.Watch,
		Coverage:        f.Coverage.given(),
		CPUProfileDir:   absolute(f.CPUProfile, o.Cwd),
	}
	c := &runner.Config{
		Options:        *o,
		Paths:          f.Paths,
		ReplayFlags:    replay,
		Shard:          f.Shard,
		Seed:           f.Seed,
		Jobs:           1,
		Repeat:         orDefault(f.Repeat, 1),
		ProcessPerFile: f.Isolation == "process",
		Retry:          f.Retry,
		JUnit:          absolute(f.JUnit, o.Cwd),
		LogDir:         absolute(cmp.Or(f.LogDir, os.Getenv("AVRIL_TEST_LOG_DIR")), o.Cwd),
		LogDirEnv:      f.LogDirEnv,
		CoverageDir:    absolute(f.Coverage.or("coverage"), o.Cwd),
	}
	if f.LogDirEnv != "" && f.LogDir == "" {
		// Whoever pastes a reproduce line from a CI log lacks the variable.
		c.ReplayFlags = append(c.ReplayFlags, "--log-dir="+discovery.Display(c.LogDir, o.Cwd))
	}
	if f.Jobs != nil {
		c.Jobs = *f.Jobs
	} else if f.Parallel {
		c.Jobs = min(runner.CPUs(), maxJobs)
	}
	problems := []error{
		inRange("jobs", c.Jobs, 1, maxJobs),
		inRange("progress-timeout", progressMS, 1, maxCount),
		inRange("retry", f.Retry, 0, maxCount),
		inRange("repeat", c.Repeat, 1, maxCount),
		f.conflict(c),
	}
	if f.Timeout != nil {
		c.Options.Test.Timeout = new(time.Duration(*f.Timeout) * time.Millisecond)
		problems = append(problems, inRange("timeout", *f.Timeout, 0, maxCount))
	}
	if f.Bail.given() {
		if c.Bail, err = strconv.Atoi(f.Bail.or("1")); err != nil {
			return nil, fmt.Errorf("--bail must be a number of failures, but is %q", f.Bail.or(""))
		}
		problems = append(problems, inRange("bail", c.Bail, 1, maxCount))
	}
	return c, cmp.Or(problems...)
}

func (f *testFlags) conflict(c *runner.Config) error {
	switch {
	case c.Options.Test.SharedIsolate && (f.Parallel || c.Jobs > 1):
		return errors.New("--isolation=none runs files in order in one isolate, so it cannot go with --jobs or --parallel")
	case c.LogDirEnv != "" && c.LogDir == "":
		return errors.New("--log-dir-env needs --log-dir or AVRIL_TEST_LOG_DIR")
	case strings.Contains(c.LogDirEnv, "="):
		return fmt.Errorf("--log-dir-env takes the name of a variable, but got %q", c.LogDirEnv)
	case slices.ContainsFunc(f.Changed.values, func(ref string) bool { return strings.HasPrefix(ref, "-") }):
		return fmt.Errorf("--changed takes a git commit, but got %q", f.Changed.or(""))
	}
	return nil
}
