package report

import (
	"fmt"
	"time"
)

// ending says how a file came to its end, beyond what its events told.
type ending struct {
	// cause is set when the worker is gone.
	cause *Failure
	// interrupted leaves out the tests that had not started: nothing is wrong with them.
	interrupted bool
}

// Crash ends a file whose worker died or was killed. The cause is a sentence for the user.
func (f *File) Crash(cause string, now time.Time) {
	f.begin(now)
	f.finish(now, ending{cause: &Failure{Detail: "Error: " + cause}})
}

// Interrupt ends a running file because the whole run is over.
func (f *File) Interrupt(cause string, now time.Time) {
	f.finish(now, ending{cause: &Failure{Detail: "Error: " + cause}, interrupted: true})
}

// finish gives a verdict to every node that has none, and prints the footer.
func (f *File) finish(now time.Time, how ending) {
	f.duration = now.Sub(f.startedAt)
	open := f.openNodes()
	cause, culprits := f.blame(open, how)
	f.terminated = cause != nil
	if cause != nil && !how.interrupted {
		// A dead worker cannot say whether the file used Math.random, so assume that it did.
		cause.Random = f.Result == nil || f.Result.UsedRandom
	}
	if cause != nil && len(culprits) == 0 {
		f.errors = append([]Failure{*cause}, f.errors...)
	}
	if len(open) > 0 && cause == nil && len(f.errors) == 0 {
		f.errors = append(f.errors, Failure{Detail: "Error: the file ended before its tests did"})
	}
	for _, n := range culprits {
		n.failure = cause
	}
	if f.stop != nil {
		now = f.stoppedAt // Finding out why, and killing the worker, is not the tests' time.
	}
	for _, n := range open {
		if !how.interrupted || n.started || n.failure != nil || len(n.failedChildren) > 0 {
			f.abandon(n, now)
		}
	}

	var notes []string
	if len(culprits) > 0 {
		notes = append(notes, fmt.Sprintf("terminated in \"%s\": %s", oneLine(culprits[0].title()), cause.headline()))
	}
	if f.stop != nil && how.cause != nil {
		notes = append(notes, how.cause.Detail)
	}
	f.printFooter(notes)
}

// openNodes lists the nodes without a verdict, children before their parent.
func (f *File) openNodes() []*node {
	children := map[*node][]*node{}
	for _, n := range f.nodes {
		if n == nil || n.ended {
			continue
		}
		parent := n.parent
		if parent != nil && parent.ended {
			parent = nil
		}
		children[parent] = append(children[parent], n)
	}
	var open []*node
	var visit func(parent *node)
	visit = func(parent *node) {
		for _, n := range children[parent] {
			visit(n)
			open = append(open, n)
		}
	}
	visit(nil)
	return open
}

// blame finds why the file was cut short, if it was, and the nodes at fault: the one
// that the worker named, or else the innermost ones that were running.
func (f *File) blame(open []*node, how ending) (cause *Failure, culprits []*node) {
	if f.stop != nil {
		if n := f.node(f.stopID); n != nil && !n.ended {
			culprits = []*node{n}
		}
		return f.stop, culprits
	}
	if how.cause == nil {
		return nil, nil
	}
	waiting := map[*node]bool{}
	for _, n := range open {
		if n.started && !waiting[n] {
			culprits = append(culprits, n)
		}
		if n.started || waiting[n] {
			waiting[n.parent] = true
		}
	}
	return how.cause, culprits
}

func (f *File) abandon(n *node, now time.Time) {
	n.status = Failed
	if n.started && n.duration == 0 {
		n.duration = now.Sub(n.startedAt)
	}
	if n.failure == nil {
		n.bystander, n.failure = true, &Failure{Detail: "not run: the file stopped first"}
		if n.started {
			n.failure.Detail = "not finished: the file stopped first"
		}
		for _, child := range n.failedChildren {
			if !child.bystander {
				n.bystander, n.failure.Detail = false, fmt.Sprintf("due to \"%s\"", oneLine(child.name))
			}
		}
	}
	f.end(n)
}
