package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"avril/pkg/report"
)

// Milliseconds prints a duration as the reporter does.
func Milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) + "ms" }

func timeoutFailure(n *node, rest string) *report.Failure {
	subject := ""
	if n.role == hook {
		subject = "the " + n.name + " hook "
	}
	return &report.Failure{Detail: fmt.Sprintf("Error: %stimed out after %s%s", subject, Milliseconds(n.timeout), rest), Timeout: true}
}

// setTimeout takes milliseconds. More than a timer can hold means no timeout.
func (n *node) setTimeout(ms float64, from time.Time) {
	n.timeout, n.timed, n.expired = -1, from, false
	if ms <= math.MaxInt32 {
		n.timeout = time.Duration(ms * float64(time.Millisecond))
	}
}

// checkOverrun fails a node whose timeout passed without the event loop noticing.
func (n *node) checkOverrun(now time.Time) {
	if took := now.Sub(n.timed); n.failure == nil && n.timeout > 0 && took > n.timeout {
		n.failure = timeoutFailure(n, ": it kept the event loop busy, and ended after "+Milliseconds(took))
	}
}

// limit replaces a node's timeout, and says whether the node has failed.
func (l *Ledger) limit(id uint32, timeout float64) bool {
	if !l.write() {
		return true
	}
	defer l.mu.Unlock()
	n, now := l.node(id), time.Now()
	n.checkOverrun(now)
	n.setTimeout(timeout, now)
	return n.failure != nil
}

// stalled is the newest open node, or 0 if there is none or a timeout is running.
func (l *Ledger) stalled() uint32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if timed, _ := l.earliest(true); timed != nil || len(l.open) == 0 {
		return 0
	}
	return l.running().id
}

// Clock is the ledger's times at one moment.
type Clock struct {
	// Progress is when a node last started or ended.
	Progress time.Time
	// Deadline is the earliest timeout among the open nodes, and Wake the
	// earliest that has not been acted on. Each is zero if there is none.
	Deadline, Wake time.Time
	// Over says that the file has finished or been stopped.
	Over bool
}

// earliest finds the open node that runs out of time first.
func (l *Ledger) earliest(expiredToo bool) (first *node, deadline time.Time) {
	for _, n := range l.open {
		if n.timeout < 0 || n.expired && !expiredToo {
			continue
		}
		if due := n.timed.Add(n.timeout); first == nil || due.Before(deadline) {
			first, deadline = n, due
		}
	}
	return first, deadline
}

// Clock reads the times.
func (l *Ledger) Clock() Clock {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := Clock{Progress: l.progress, Over: l.sealed}
	_, c.Deadline = l.earliest(true)
	_, c.Wake = l.earliest(false)
	return c
}

// Touch counts as progress.
func (l *Ledger) Touch() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.progress = time.Now()
}

// Expire fails the node whose time Clock.Wake was, as one that timed out while waiting for pending.
func (l *Ledger) Expire(pending string) (id uint32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, _ := l.earliest(false)
	if n == nil {
		return 0
	}
	n.expired = true
	if n.failure == nil {
		n.failure = timeoutFailure(n, "\n"+pending)
	}
	return n.id
}

func (l *Ledger) idle() {
	if c := l.Clock(); !c.Over && c.Deadline.IsZero() {
		l.Stuck()
	}
}

func (l *Ledger) running() *node {
	if len(l.open) == 0 {
		return nil
	}
	return l.open[len(l.open)-1]
}

// Whereabouts names the running node, and the owner of the code in question if that is another.
// plain says that there is nothing to tell but the name of the running test.
func (l *Ledger) Whereabouts(owner uint32) (text string, plain bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	running := l.running()
	if running != nil {
		text = " during " + running.label()
	}
	if maker := l.node(owner); maker != nil && maker != running {
		return text + ", left by " + maker.label(), false
	}
	return text, running == nil || running.role != report.Step && running.role != hook
}

// Blame is Whereabouts for the code that got the file stopped. When tests overlap, the
// newest need not be the one that spins, so the blame moves to the code's owner.
func (l *Ledger) Blame(owner uint32) (text string, plain bool) {
	l.mu.Lock()
	maker, running := l.node(owner), l.running()
	overlaps := maker != nil && slices.Contains(l.open, maker) && !running.within(maker)
	if overlaps {
		l.stoppedAt, l.stoppedAfter = maker.reportedID(), time.Since(maker.started)
	}
	l.mu.Unlock()
	if overlaps {
		return "", true
	}
	return l.Whereabouts(owner)
}

func (n *node) within(outer *node) bool {
	return n != nil && (n == outer || n.parent.within(outer))
}

// StopOverdue seals the ledger because the node whose time Clock.Deadline was has not yielded by
// limit. It returns the failure so far, or nil if the node has ended in the meantime.
func (l *Ledger) StopOverdue(limit time.Time) *report.Failure {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, deadline := l.earliest(true)
	if l.sealed || n == nil || deadline.After(limit) {
		return nil
	}
	failure := timeoutFailure(n, " without yielding")
	l.seal(n, failure)
	return failure
}

// Seal blames the running node, or else the file, and takes no more verdicts. It leaves
// the guest running, so that it can be sampled, and returns false if the file was already over.
func (l *Ledger) Seal(failure *report.Failure) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sealed {
		return false
	}
	n := l.running()
	if n != nil && n.role == hook {
		failure.Detail = "In the " + n.name + " hook:\n" + failure.Detail
	}
	l.seal(n, failure)
	return true
}

// Stop is Seal, and then the end of the guest.
func (l *Ledger) Stop(failure *report.Failure) {
	l.Seal(failure)
	l.Halt()
}

func (l *Ledger) seal(n *node, failure *report.Failure) {
	l.sealed, l.stopped, l.stoppedAt = true, true, n.reportedID()
	if n != nil && n.role != hook {
		l.stoppedAfter = time.Since(n.started)
	}
	l.Amend(failure)
}

// Amend replaces the failure that sealed the ledger with a fuller one.
func (l *Ledger) Amend(failure *report.Failure) {
	l.Emit(&report.Event{Kind: report.Stopping, ID: l.stoppedAt, Duration: l.stoppedAfter, Failure: failure})
}
