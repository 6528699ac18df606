package runner

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"avril/pkg/discovery"
	"avril/pkg/report"
)

// seedLimit keeps a drawn seed short enough to read out.
const seedLimit = 1_000_000_000

// run is one pass over a selection, with one summary.
type run struct {
	*Session
	report   *report.Run
	failures int
	// stopped says that no more files start.
	stopped bool
}

// Discover finds the test files. When it fails it has said why.
func (s *Session) Discover() (found *discovery.Result, ok bool) {
	found, err := discovery.Find(s.config.Paths, s.config.Options.Cwd)
	for _, unreadable := range found.Unreadable {
		s.Warn("warning: not searched for tests: " + unreadable.Error())
	}
	if err != nil {
		s.mentionPassedOver(found.PassedOver())
		s.Warn("error: " + err.Error())
	}
	return found, err == nil
}

// RunAll runs the shard's share of all the files, and says whether it passed.
func (s *Session) RunAll() bool {
	found, ok := s.Discover()
	if !ok {
		return false
	}
	return s.Run(found, s.config.Shard.Deal(found.Files), fmt.Sprintf(
		"shard %s is empty: the run has only %s", s.config.Shard, report.Plural(len(found.Files), "test file")))
}

// Run runs files, which are among those found, and says whether they passed.
// When there are none it passes, and prints whyEmpty.
func (s *Session) Run(found *discovery.Result, files []discovery.File, whyEmpty string) bool {
	passedOver := make(chan []discovery.File, 1)
	go func() { passedOver <- found.PassedOver() }()
	r := &run{Session: s, report: report.NewRun(s.console, s.reportSettings())}
	if len(files) == 0 {
		r.report.Note(whyEmpty)
	}
	first := rand.Uint64N(seedLimit)
	if s.config.Seed != nil {
		first = *s.config.Seed
	}
	// Rounds do not overlap: files need only be independent of other files, not of themselves.
	for i := 0; i < s.config.Repeat && len(files) > 0 && !r.stopped; i++ {
		seed, order := first+uint64(i), files
		if s.config.Options.Test.Shuffle {
			order = discovery.Shuffled(files, seed, s.config.Options.Cwd)
		}
		r.round(order, seed)
		s.afterRound(s.KeepWarm || i+1 < s.config.Repeat)
	}
	if s.Ran != nil {
		s.Ran()
	}
	s.mentionPassedOver(<-passedOver)
	if s.config.Options.Test.Shuffle {
		r.report.Note(fmt.Sprintf("shuffled with --seed=%d", first))
	}
	r.reportCoverage(found.Files)
	if err := r.writeJUnit(); err != nil {
		s.Warn("error: --junit: " + err.Error())
		r.report.Fail("the JUnit report was not written")
	}
	r.report.Summarize()
	s.console.Flush()
	return r.report.OK()
}

func (s *Session) afterRound(more bool) {
	// A shared isolate remembers its modules, so it serves one round.
	if !more || s.config.Options.Test.SharedIsolate {
		s.pool.dismissAll()
	}
	for _, w := range s.pool.workers {
		w.stale = true
	}
	if more && !s.Over() && !slices.ContainsFunc(s.pool.workers, func(w *worker) bool { return !w.closed }) {
		_, _ = s.pool.grow() // The next round tries again, and reports the error.
	}
}

func (r *run) observe(source discovery.File, result *report.FileResult) {
	r.addCoverage(source, result)
	if r.Observe != nil {
		r.Observe(source, result)
	}
	if result != nil {
		result.Modules, result.Coverage = nil, nil
	}
}

func (s *Session) reportSettings() report.Settings {
	c := s.config
	settings := report.Settings{
		Replay:     report.Replay{Flags: c.ReplayFlags, Filter: c.Options.Test.Filter, Shuffle: c.Options.Test.Shuffle},
		Repeat:     c.Repeat,
		KeepPassed: c.JUnit != "",
		Cwd:        c.Options.Cwd,
	}
	if c.Options.Test.SharedIsolate {
		settings.Replay.Selection = c.pathsOrDot()
		if c.Shard.Total > 0 {
			settings.Replay.Selection = append(settings.Replay.Selection, "--shard="+c.Shard.String())
		}
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		settings.Workspace = cmp.Or(os.Getenv("GITHUB_WORKSPACE"), c.Options.Cwd)
	}
	return settings
}

// pathsOrDot returns the arguments in a form that more can be added to.
func (c *Config) pathsOrDot() []string {
	if len(c.Paths) == 0 {
		return []string{"."}
	}
	return slices.Clone(c.Paths)
}

// mentionPassedOver keeps half a suite from being silently green.
func (s *Session) mentionPassedOver(files []discovery.File) {
	if len(files) == 0 {
		return
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = discovery.Display(f.Entry, s.config.Options.Cwd)
	}
	s.Warn(fmt.Sprintf("warning: passed over %s that Node would run, using node:test but not named like a test:\n  %s\nto include: %s",
		report.Plural(len(files), "file"), strings.Join(names, "\n  "),
		report.TestCommand(slices.Concat(s.config.pathsOrDot(), names, s.config.ReplayFlags))))
}

func (r *run) writeJUnit() error {
	if r.config.JUnit == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.config.JUnit), 0o777); err != nil {
		return err
	}
	file, err := os.Create(r.config.JUnit)
	if err != nil {
		return err
	}
	return errors.Join(r.report.WriteJUnit(file), file.Close())
}
