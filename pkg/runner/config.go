// Package runner starts, feeds, watches and replaces the worker processes of `avril test`.
package runner

import (
	"avril/pkg/discovery"
	"avril/pkg/options"
)

// Config is all that the command line decided.
type Config struct {
	Options options.Options
	// Paths are the arguments as typed.
	Paths []string
	// ReplayFlags are the flags that a reproduce line repeats.
	ReplayFlags []string
	Shard       discovery.Shard
	// Seed is nil when each run draws its own.
	Seed *uint64

	// Jobs and Repeat are at least 1.
	Jobs, Repeat int
	// ProcessPerFile is --isolation=process.
	ProcessPerFile bool
	// Bail is the number of failures after which no file starts, or 0.
	Bail  int
	Retry int

	// JUnit, LogDir and CoverageDir are absolute, or empty.
	JUnit, LogDir, CoverageDir string
	LogDirEnv                  string
}

// Outputs lists the files and folders that a run writes.
func (c *Config) Outputs() []string {
	var outputs []string
	for _, path := range []string{c.JUnit, c.LogDir, c.CoverageDir, c.Options.Test.CPUProfileDir, c.Options.Modules.CacheDir} {
		if path != "" {
			outputs = append(outputs, path)
		}
	}
	return outputs
}

// Exit codes. A signal's is signalBase plus its number, as in a shell.
const (
	ExitOK     = 0
	ExitFailed = 1
	ExitUsage  = 2
	signalBase = 128
)
