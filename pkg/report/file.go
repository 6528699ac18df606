package report

import (
	"io"
	"slices"
	"time"
)

// Counts are the totals of a file or a run. Only tests count, not steps or suites.
type Counts struct{ Passed, Failed, Ignored, Filtered int }

// File follows one attempt at one file: it prints the events and keeps the verdicts.
type File struct {
	// Name is the path or URL as printed.
	Name string
	// Seed is the run's seed for this file.
	Seed uint64
	// Log receives a copy of the file's output without colour, when set.
	Log io.Writer
	// Result is the worker's own account, and nil when the worker died first.
	Result *FileResult
	Counts

	run     *Run
	out     *section
	earlier *File
	attempt int

	startedAt time.Time
	duration  time.Duration
	// nodes is indexed by ID, and has gaps.
	nodes      []*node
	failed     []*node
	errors     []Failure
	latest     *node
	testsBegun int
	// stop is why the file is being terminated, and stopID whose fault that is.
	stop       *Failure
	stopID     uint32
	stoppedAt  time.Time
	terminated bool
	scratch    []byte
}

// maxIDGap bounds what a damaged event can make the runner allocate.
const maxIDGap = 1 << 22

// Handle takes the file's next event. The time is when it was read.
func (f *File) Handle(e *Event, now time.Time) {
	if e.Kind == Progress {
		return
	}
	f.begin(now)
	switch e.Kind {
	case Declare:
		f.declare(e)
	case Start:
		if n := f.node(e.ID); n != nil && !n.started {
			n.started, n.startedAt, f.latest = true, now, n
			if n.outerTest() == n {
				f.testsBegun++
			}
		}
	case End:
		f.handleEnd(e)
	case Diagnostic:
		if n := f.node(e.ID); n != nil && !n.ended {
			n.diagnostics = append(n.diagnostics, e.Text)
		} else {
			f.printDetail(0, "# "+e.Text)
		}
	case Stdout:
		f.printGuest(stdout, e.Text)
	case Stderr:
		f.printGuest(stderr, e.Text)
	case Stopping:
		if f.stop == nil {
			f.stoppedAt = now
		}
		f.stop, f.stopID = orUnexplained(e.Failure), e.ID
		if n := f.node(e.ID); n != nil && !n.ended {
			n.duration = e.Duration
		}
	case FileEnd:
		if f.Result = e.File; f.Result == nil {
			f.Result = &FileResult{}
		}
		f.Filtered = f.Result.Filtered
		f.errors = append(f.errors, f.Result.Errors...)
		f.finish(now, ending{})
	}
}

func (f *File) begin(now time.Time) {
	if !f.Started() {
		f.startedAt = now
		f.printHeader()
	}
}

func (f *File) node(id uint32) *node {
	if int(id) < len(f.nodes) {
		return f.nodes[id]
	}
	return nil
}

func (f *File) declare(e *Event) {
	missing := int(e.ID) + 1 - len(f.nodes)
	if e.ID == 0 || missing > maxIDGap || f.node(e.ID) != nil {
		f.errors = append(f.errors, Failure{Detail: "Error: lost track of " + e.Text})
		return
	}
	if missing > 0 {
		f.nodes = append(f.nodes, make([]*node, missing)...)
	}
	n := &node{name: e.Text, role: e.Role, parent: f.node(e.Parent)}
	if n.parent != nil {
		n.depth = n.parent.depth + 1
	}
	f.nodes[e.ID] = n
}

func (f *File) handleEnd(e *Event) {
	n := f.node(e.ID)
	switch {
	case n == nil || n.ended:
		if e.Status == Failed {
			f.errors = append(f.errors, *orUnexplained(e.Failure))
		}
	case f.stop == nil:
		n.status, n.duration, n.reason, n.failure = e.Status, e.Duration, e.Text, e.Failure
		f.end(n)
	}
}

// end counts and prints a node whose verdict is set.
func (f *File) end(n *node) {
	n.ended = true
	if n.status == Dropped && n.role == Step {
		return
	}
	if n.status > Listed {
		n.status = Failed
	}
	if n.status == Failed {
		n.failure = orUnexplained(n.failure)
		f.failed = append(f.failed, n)
		if n.parent != nil {
			n.parent.failedChildren = append(n.parent.failedChildren, n)
		}
	}
	if n.role == Test {
		switch n.status {
		case Passed:
			f.Passed++
		case Failed:
			f.Failed++
		case Ignored, Todo:
			f.Ignored++
		}
	}
	f.printNode(n)
}

func orUnexplained(failure *Failure) *Failure {
	if failure == nil {
		return &Failure{Detail: "Error: failed without a message"}
	}
	return failure
}

// Started says whether any of the file's events has come.
func (f *File) Started() bool { return !f.startedAt.IsZero() }

// StartedAt is when the first event came.
func (f *File) StartedAt() time.Time { return f.startedAt }

// OK says that nothing in the file has failed.
func (f *File) OK() bool {
	return len(f.errors) == 0 && !f.terminated &&
		!slices.ContainsFunc(f.failed, func(n *node) bool { return n.role != Step })
}

// Activity names the file, and the test that is running in it.
func (f *File) Activity() string {
	n := f.latest
	for n != nil && n.ended {
		n = n.parent
	}
	if n == nil {
		return oneLine(f.Name)
	}
	return oneLine(f.Name + " > " + n.title())
}

// Attempt counts from 1.
func (f *File) Attempt() int { return f.attempt }

// Retry replaces a finished attempt with a new one, which prints right after it.
func (f *File) Retry() {
	earlier := *f
	*f = File{Name: f.Name, Seed: f.Seed, run: f.run, out: f.out, earlier: &earlier, attempt: f.attempt + 1}
}

// Close lets the output of later files through. A file that never started counts as not run.
func (f *File) Close() {
	if !f.Started() && f.earlier != nil {
		*f = *f.earlier
	}
	f.out.close()
	f.scratch, f.latest, f.Log = nil, nil, nil
	if !f.run.settings.KeepPassed {
		f.nodes = nil
	}
}

// firstAttempt returns the failed attempt of a file that passed in the end, or nil.
func (f *File) firstAttempt() *File {
	if f.earlier == nil || !f.OK() {
		return nil
	}
	for f.earlier != nil {
		f = f.earlier
	}
	return f
}
