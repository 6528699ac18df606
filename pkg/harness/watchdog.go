package harness

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"avril/pkg/harness/engine"
	"avril/pkg/harness/spin"
	"avril/pkg/report"
	"avril/pkg/secret"
)

const (
	// slack lets the loop's own timer win against a test that merely waits.
	slack = 250 * time.Millisecond
	// lastResort is when the watchdog steps in for a loop that should have timed a wait out.
	lastResort = 4 * slack
	// maxPending bounds the list of what a test was waiting for.
	maxPending = 10
)

// patience is how long a node:test file may wait with no test or hook starting or ending. Only tests change it.
var patience = 10 * time.Minute

func span(d time.Duration) string {
	if d%time.Second == 0 {
		return fmt.Sprintf("%ds", d/time.Second)
	}
	return engine.Milliseconds(d)
}

// NoProgress is the failure of a file that has used up a budget.
func NoProgress(budget time.Duration, rest string) *report.Failure {
	return &report.Failure{Detail: "Error: the file made no progress for " + span(budget) + rest, Timeout: true}
}

// Watch stops the running file if it is overdue. The watchdog calls it often, on its own goroutine.
func (f *File) Watch(now time.Time) {
	if f.guest.Isolate.Terminated() {
		f.guest.Halt()
		return
	}
	clock, busy := f.ledger.Clock(), f.guest.Busy(now)
	var failure *report.Failure
	switch {
	case clock.Over:
	case !clock.Deadline.IsZero():
		// Code that yields within the slack lets the loop fail its test alone.
		if late := now.Sub(clock.Deadline); late > slack && busy > slack/2 || late > lastResort {
			failure = f.ledger.StopOverdue(now.Add(-slack))
		}
	default:
		if budget := f.runtime.Options.Test.ProgressTimeout; min(busy, now.Sub(clock.Progress)) > budget {
			failure = f.sealed(NoProgress(budget, ", without yielding"))
		} else if late := now.Sub(f.waitEnds(clock)); late > slack && busy > 0 || late > lastResort {
			failure = f.sealed(NoProgress(f.waitBudget(), ""))
		}
	}
	if failure != nil {
		f.diagnose(failure.Detail)
		f.guest.Halt()
	}
}

// diagnose adds to the verdict what can be learnt of a spin. Each finding is sent at
// once, so that it survives if the next probe hangs or crashes V8.
func (f *File) diagnose(verdict string) {
	probe := spin.Probe{Guest: f.guest, Whereabouts: f.ledger.Blame, NoLocals: f.runtime.Options.Test.NoLocals, Secrets: f.secrets()}
	probe.Examine(func(findings string) {
		failure := engine.NewFailure(verdict + "\n" + findings)
		failure.Timeout = true
		f.ledger.Amend(failure)
	})
}

func (f *File) secrets() *secret.Masker {
	return secret.NewMasker(slices.Concat(os.Environ(), f.guest.Host.Env.Pairs()), f.runtime.Options.Env)
}

func (f *File) sealed(failure *report.Failure) *report.Failure {
	if !f.ledger.Seal(failure) {
		return nil
	}
	return failure
}

func (f *File) waitBudget() time.Duration {
	budget := f.runtime.Options.Test.ProgressTimeout
	if f.patient.Load() {
		return max(budget, patience)
	}
	return budget
}

// waitEnds is when waiting has gone on too long: a finite timeout is honoured, whatever the budget.
func (f *File) waitEnds(clock engine.Clock) time.Time {
	if !clock.Deadline.IsZero() {
		return clock.Wake
	}
	return clock.Progress.Add(f.waitBudget())
}

// expire runs between turns of the loop, and fails what has waited out its time.
func (f *File) expire() (wake time.Time, over bool) {
	clock := f.ledger.Clock()
	wake = f.waitEnds(clock)
	if clock.Over || wake.IsZero() || time.Now().Before(wake) {
		return wake, clock.Over
	}
	f.giveUp(clock, f.guest.Pending())
	return wake, false
}

func (f *File) giveUp(clock engine.Clock, pending []string) {
	secrets := f.secrets()
	for i, line := range pending {
		pending[i] = secrets.Scrub(line)
	}
	if clock.Deadline.IsZero() {
		f.ledger.Stop(NoProgress(f.waitBudget(), "\n"+describeWait(pending)))
		return
	}
	id := f.ledger.Expire(describeWait(pending))
	_ = f.guest.Isolate.Call("invoke", nil, engineScript, "expire", id) // the next turn fails the same way
}

// stuck ends a wait that nothing can end.
func (f *File) stuck() {
	f.ledger.Stop(&report.Failure{Timeout: true, Detail: fmt.Sprintf(
		"Error: the file made no progress, and was stopped without waiting out its %s\n%s", span(f.waitBudget()), describeWait(nil))})
}

// block implements op.Host.Block: the wait ends when an awaited one would have.
func (f *File) block(what string) (context.Context, func()) {
	clock, resume := f.ledger.Clock(), f.guest.Yield()
	ends := f.waitEnds(clock)
	if ends.IsZero() || clock.Deadline.Before(ends) && !clock.Deadline.IsZero() {
		ends = clock.Deadline // its test has timed out already
	}
	ctx, cancel := context.WithDeadline(f.guest.Host.Ctx, ends)
	return ctx, func() {
		cancel()
		resume()
		if clock := f.ledger.Clock(); !f.waitEnds(clock).IsZero() && time.Now().After(f.waitEnds(clock)) {
			f.giveUp(clock, []string{what + ", blocking"})
		}
	}
}

func describeWait(pending []string) string {
	if len(pending) == 0 {
		return "nothing was pending: it awaits a promise that can never settle"
	}
	if extra := len(pending) - maxPending; extra > 0 {
		pending = append(pending[:maxPending], fmt.Sprintf("and %d more", extra))
	}
	return "pending:\n  " + strings.Join(pending, "\n  ")
}
