// Package report holds the events of a run, and everything printed or written from them.
package report

import "time"

// Kind tells events apart.
type Kind uint8

// A worker's events for one job are FileStart, any others, then FileEnd.
const (
	// FileStart comes before any of the file's code runs.
	FileStart Kind = iota + 1
	// Declare announces a selected node (ID, Parent, Role, Text as its name) before it starts.
	// IDs count up from 1 in each file, and Parent is 0 at the top level.
	Declare
	// Start says that node ID began. Siblings may overlap.
	Start
	// End gives node ID its Status, Duration, Failure and, in Text, a skip or todo reason.
	// It may come without a Start. Children end before their parent.
	End
	// Diagnostic is a line of Text that belongs to node ID.
	Diagnostic
	// Stdout is guest output in Text, cut anywhere.
	Stdout
	// Stderr is Stdout's twin.
	Stderr
	// Progress is Text for a terminal's live line, such as a download. It may precede FileStart.
	Progress
	// Stopping says that the worker is terminating the file because of Failure, which
	// belongs to node ID, or to the file when ID is 0. If FileEnd does not follow, the
	// runner kills the worker. A later Stopping replaces an earlier one.
	Stopping
	// Measuring says that the file's code has ended, and its coverage or profile is being gathered.
	Measuring
	// FileEnd closes the file with File. The runner fails every node that has no End.
	FileEnd
)

// Role says how a node counts.
type Role uint8

const (
	// Test counts toward the totals at any depth.
	Test Role = iota
	// Step is detail of its test and is not counted.
	Step
	// Suite groups tests and is not counted, but a failed one fails the run.
	Suite
)

// Status is a node's verdict.
type Status uint8

const (
	// Failed is the zero value, so that a lost verdict is never green.
	Failed Status = iota
	// Passed is a node that ran and succeeded.
	Passed
	// Ignored is a skipped node.
	Ignored
	// Todo counts as ignored, and has a Failure to show when its body failed.
	Todo
	// Listed is a node under --no-run.
	Listed
	// Dropped is a step that was still running when its parent ended. It is not reported.
	Dropped
)

// Event is one thing that happened in a file. Kind says which fields are set.
type Event struct {
	Kind       Kind
	Role       Role
	Status     Status
	ID, Parent uint32
	Duration   time.Duration
	Text       string
	Failure    *Failure
	File       *FileResult
}

// Failure explains why a node or a file failed.
type Failure struct {
	// Detail is the text to print, unindented: message, mapped frames and causes.
	Detail string
	// Path, Line and Column give the failing place in the user's code, when known.
	Path         string
	Line, Column int
	// Timeout marks a failure that always gets a reproduce line.
	Timeout bool
	// Random says that the file had called Math.random by then, which earns one too.
	Random bool
}

// FileResult is what is known of a file once it is over.
type FileResult struct {
	// Errors are the file's own: loading, evaluation, unhandled rejections.
	Errors []Failure
	// Filtered counts the tests that were not selected, and so not declared.
	Filtered int
	// UsedRandom says that the file called Math.random.
	UsedRandom bool
	// Retire asks the runner to replace the worker, which has started no later job.
	Retire bool
	// Modules lists the local files that the file loaded or failed to load.
	Modules []string
	// Coverage is the file's coverage, in pkg/coverage's encoding.
	Coverage []byte
}
