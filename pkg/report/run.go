package report

import (
	"fmt"
	"slices"
)

// Settings says what a run's report holds.
type Settings struct {
	Replay Replay
	// Repeat is the number of times that each file is run.
	Repeat int
	// KeepPassed keeps every verdict for WriteJUnit, not only the failures.
	KeepPassed bool
	// Workspace is the checkout's folder under GitHub Actions, and turns annotations on.
	Workspace string
	// Cwd is the folder that file names are relative to.
	Cwd string
}

// Run is the report of one run: its files in printing order, then a summary.
type Run struct {
	console  *Console
	settings Settings
	files    []*File
	notes    []string
	cutShort bool
}

// NewRun starts a report on console.
func NewRun(console *Console, settings Settings) *Run {
	return &Run{console: console, settings: settings}
}

// AddFile gives a file its place in the output. It must be closed in the end.
func (r *Run) AddFile(name string, seed uint64) *File {
	f := &File{Name: name, Seed: seed, run: r, out: r.console.open(), attempt: 1}
	r.files = append(r.files, f)
	return f
}

// Note adds text to the summary.
func (r *Run) Note(text string) { r.notes = append(r.notes, text) }

// Fail adds text to the summary, and fails the run even if no file did.
func (r *Run) Fail(text string) {
	r.Note(text)
	r.cutShort = true
}

// OK says that the run passed.
func (r *Run) OK() bool {
	return !r.cutShort && !slices.ContainsFunc(r.files, func(f *File) bool { return !f.Started() || !f.OK() })
}

// problem is an entry in a list of failures: a test, a suite or, with no title, the file.
type problem struct {
	title string
	cause *Failure
}

func (f *File) problems() []problem {
	var problems []problem
	for _, n := range f.failed {
		if n.reportable() {
			problems = append(problems, problem{" > " + n.title(), n.rootCause()})
		}
	}
	if len(f.errors) > 0 {
		problems = append(problems, problem{cause: &f.errors[0]})
	}
	return problems
}

// Summarize prints all that follows the last file.
func (r *Run) Summarize() {
	out := r.console.open()
	defer out.close()
	var total Counts
	ran, notRun := map[string]bool{}, 0
	for _, f := range r.files {
		if !f.Started() {
			notRun++
			continue
		}
		ran[f.Name] = true
		total = Counts{total.Passed + f.Passed, total.Failed + f.Failed, total.Ignored + f.Ignored, total.Filtered + f.Filtered}
	}
	if r.settings.Workspace != "" {
		r.annotate(out)
	}
	for _, note := range r.notes {
		out.linef("%s", note)
	}
	if notRun > 0 {
		out.linef("%s not run", Plural(notRun, "file"))
	}
	r.listFlaky(out)
	if r.settings.Repeat > 1 {
		r.listRepeats(out)
	} else if len(ran) > 1 {
		r.listFailures(out)
	}
	out.linef("test result: %s. %d passed; %d failed; %d ignored; %d filtered; %s.",
		verdict(r.OK()).appendTo(nil, r.console.Color),
		total.Passed, total.Failed, total.Ignored, total.Filtered, Plural(len(ran), "file"))
}

func (r *Run) listFailures(out *section) {
	var lines []string
	for _, f := range r.files {
		for _, p := range f.problems() {
			if p.title == "" {
				p.title = ": " + p.cause.headline()
			}
			lines = append(lines, f.Name+p.title)
		}
	}
	list(out, "failures:", lines)
}

func (r *Run) listFlaky(out *section) {
	var lines []string
	for _, f := range r.files {
		if first := f.firstAttempt(); first != nil {
			for _, p := range first.problems() {
				lines = append(lines, fmt.Sprintf("%s%s (passed on attempt %d): %s", f.Name, p.title, f.attempt, p.cause.headline()))
			}
		}
	}
	list(out, "flaky:", lines)
}

func list(out *section, heading string, lines []string) {
	if len(lines) > 0 {
		out.linef("%s", heading)
	}
	for _, line := range lines {
		out.linef("  %s", oneLine(line))
	}
}
