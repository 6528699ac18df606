package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"avril/pkg/report"
)

// hook is the role of a node that is watched and never reported.
const hook = report.Suite + 1

// maxFileErrors bounds the report of a loop that rejects for ever.
const maxFileErrors = 1000

// Config is what a Ledger is given.
type Config struct {
	Settings
	MaxHeapMB int
	// Seed belongs to this file.
	Seed [2]uint64
	Emit func(*report.Event)
	// Halt stops the guest's code, from any goroutine.
	Halt func()
	// Stuck is called on the isolate's thread when nothing is pending and no timeout will end the wait.
	Stuck func()
}

type node struct {
	name   string
	parent *node
	// id counts all nodes, and reported those that are not hooks, as events do.
	id, reported uint32
	role         report.Role
	started      time.Time
	// timeout counts from timed, and is negative when there is none.
	timeout        time.Duration
	timed          time.Time
	failure        *report.Failure
	ended, expired bool
}

// Ledger is the record of one file. The isolate's thread writes it and the watchdog reads it.
type Ledger struct {
	Config

	mu       sync.Mutex
	nodes    []*node
	reported uint32
	// open holds the nodes that have started and not ended, oldest first.
	open     []*node
	progress time.Time
	result   report.FileResult
	unlisted int
	order    *rand.Rand
	// A sealed ledger takes no more verdicts: the file finished, or was stopped at stoppedAt.
	sealed, stopped bool
	stoppedAt       uint32
	stoppedAfter    time.Duration
}

// NewLedger starts a file's record.
func NewLedger(c Config) *Ledger { return &Ledger{Config: c, progress: time.Now()} }

// write locks the ledger for the guest, or halts a guest that runs on after being stopped.
func (l *Ledger) write() bool {
	l.mu.Lock()
	if !l.sealed {
		return true
	}
	stopped := l.stopped
	l.mu.Unlock()
	if stopped {
		l.Halt()
	}
	return false
}

func (l *Ledger) node(id uint32) *node {
	if id == 0 || int(id) > len(l.nodes) {
		return nil
	}
	return l.nodes[id-1]
}

// reportedID is the event id of n, or of what it is a hook of; 0 is the file.
func (n *node) reportedID() uint32 {
	for ; n != nil; n = n.parent {
		if n.role != hook {
			return n.reported
		}
	}
	return 0
}

// label names a node with its ancestors.
func (n *node) label() string {
	own := fmt.Sprintf("%q", n.name)
	if n.role == hook {
		own = n.name + " hook"
	}
	if n.parent == nil {
		return own
	}
	return n.parent.label() + " > " + own
}

func (l *Ledger) declare(parent uint32, role report.Role, name string) uint32 {
	if !l.write() {
		return 0
	}
	defer l.mu.Unlock()
	n := &node{name: name, parent: l.node(parent), id: uint32(len(l.nodes) + 1), role: role, timeout: -1}
	l.nodes = append(l.nodes, n)
	if role != hook {
		l.reported++
		n.reported = l.reported
		l.Emit(&report.Event{Kind: report.Declare, ID: n.reported, Parent: n.parent.reportedID(), Role: role, Text: name})
	}
	return n.id
}

func (l *Ledger) start(id uint32, timeout float64) {
	if !l.write() {
		return
	}
	defer l.mu.Unlock()
	n := l.node(id)
	n.started = time.Now()
	n.setTimeout(timeout, n.started)
	l.open, l.progress = append(l.open, n), n.started
	if n.role != hook {
		l.Emit(&report.Event{Kind: report.Start, ID: n.reported})
	}
}

func (l *Ledger) fail(id uint32, failure *report.Failure) {
	if !l.write() {
		return
	}
	defer l.mu.Unlock()
	if n := l.node(id); n.failure == nil {
		n.failure = failure
	}
}

func (l *Ledger) passFailure(from, to uint32) {
	if !l.write() {
		return
	}
	defer l.mu.Unlock()
	failure := *l.node(from).failure
	if source := "the " + l.node(from).name + " hook"; !strings.Contains(failure.Detail, source) {
		failure.Detail += "\nin " + source
	}
	if n := l.node(to); n == nil {
		l.result.Errors = append(l.result.Errors, failure)
	} else if n.failure == nil {
		n.failure = &failure
	}
}

func (l *Ledger) forgive(id uint32, excuse string) {
	if !l.write() {
		return
	}
	defer l.mu.Unlock()
	if n := l.node(id); n.failure != nil {
		headline, _, _ := strings.Cut(n.failure.Detail, "\n")
		n.failure = nil
		l.Emit(&report.Event{Kind: report.Diagnostic, ID: n.reported, Text: excuse + ": " + headline})
	}
}

// end reports a node and says whether it is good.
func (l *Ledger) end(id uint32, status report.Status, reason string) bool {
	if !l.write() {
		return false
	}
	defer l.mu.Unlock()
	n := l.node(id)
	l.progress = time.Now()
	var took time.Duration
	if !n.started.IsZero() {
		took = l.progress.Sub(n.started)
	}
	n.checkOverrun(l.progress)
	if n.failure != nil && status != report.Todo {
		status = report.Failed
		n.failure.Random = l.result.UsedRandom
	}
	l.close(n)
	if n.role != hook {
		l.Emit(&report.Event{Kind: report.End, ID: n.reported, Status: status, Duration: took, Failure: n.failure, Text: reason})
		n.failure = nil
	}
	return status != report.Failed
}

// close takes n off the open list, with its steps, which can no longer be reported.
func (l *Ledger) close(n *node) {
	n.ended = true
	at := len(l.open) - 1
	for at >= 0 && l.open[at] != n {
		at--
	}
	if at < 0 {
		return
	}
	l.open = slices.Delete(l.open, at, at+1)
	if i := slices.IndexFunc(l.open[at:], func(child *node) bool { return child.parent == n && child.role == report.Step }); i >= 0 {
		step := l.open[at+i]
		l.close(step)
		l.Emit(&report.Event{Kind: report.End, ID: step.reported, Status: report.Dropped})
	}
}

func (l *Ledger) diagnostic(id uint32, text string) {
	if !l.write() {
		return
	}
	defer l.mu.Unlock()
	l.Emit(&report.Event{Kind: report.Diagnostic, ID: l.node(id).reportedID(), Text: text})
}

// FailFile records an error of the file itself, which goes on running.
func (l *Ledger) FailFile(failure *report.Failure) {
	if !l.write() {
		return
	}
	defer l.mu.Unlock()
	if len(l.result.Errors) == maxFileErrors {
		l.unlisted++
		return
	}
	l.result.Errors = append(l.result.Errors, *failure)
}

func (l *Ledger) stray(rejection bool, owner uint32, thrown Thrown) {
	lead := "Uncaught exception"
	if rejection {
		lead = "Unhandled rejection"
	}
	where, _ := l.Whereabouts(owner)
	l.FailFile(l.explain(lead+where+":", thrown))
}

func (l *Ledger) countFiltered(tests int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.result.Filtered += tests
}

func (l *Ledger) shuffle(count int) []int {
	if l.order == nil {
		l.order = rand.New(rand.NewPCG(l.Seed[1], l.Seed[0]))
	}
	return l.order.Perm(count)
}

func (l *Ledger) randomSeed() []int32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.result.UsedRandom = true
	source := rand.New(rand.NewPCG(l.Seed[0], l.Seed[1]))
	return []int32{int32(source.Uint32()), int32(source.Uint32()), int32(source.Uint32()), int32(source.Uint32())}
}

func (l *Ledger) finish() {
	if l.write() {
		l.sealed = true
		l.mu.Unlock()
	}
}

// Result is what the file's last event says, so far as the ledger knows.
func (l *Ledger) Result() *report.FileResult {
	l.mu.Lock()
	defer l.mu.Unlock()
	result := l.result
	if l.unlisted > 0 {
		result.Errors = append(result.Errors, report.Failure{Detail: fmt.Sprintf("and %d more errors", l.unlisted)})
	}
	return &result
}
