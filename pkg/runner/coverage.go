package runner

import (
	"path/filepath"
	"strings"

	"avril/pkg/atomicfile"
	"avril/pkg/coverage"
	"avril/pkg/discovery"
	"avril/pkg/report"
)

func (s *Session) collector() *coverage.Collector {
	if s.coverage == nil {
		s.coverage = coverage.NewCollector(s.KeepWarm)
	}
	return s.coverage
}

func (r *run) addCoverage(source discovery.File, result *report.FileResult) {
	if r.config.CoverageDir == "" {
		return
	}
	var encoded []byte
	if result != nil {
		encoded = result.Coverage
	} else {
		r.report.Note("no coverage from " + discovery.Display(source.Entry, r.config.Options.Cwd) + ": its worker died")
	}
	r.collector().Add(source.Entry, encoded)
}

func (r *run) reportCoverage(testFiles []discovery.File) {
	// The figures of an interrupted run would only mislead, and replace a whole run's.
	if r.config.CoverageDir == "" || r.signal != 0 {
		return
	}
	entries := map[string]bool{}
	for _, f := range testFiles {
		entries[f.Entry] = true
	}
	covered := r.collector().Report(entries)
	r.report.Note(strings.Join(covered.Table(r.config.Options.Cwd), "\n"))
	if err := atomicfile.Write(filepath.Join(r.config.CoverageDir, "lcov.info"), covered.LCOV()); err != nil {
		r.Warn("error: --coverage: " + err.Error())
		r.report.Fail("the coverage report was not written")
	}
}
