// Package engine is the test engine: its TypeScript runs the tests, and its Ledger keeps their
// verdicts and clocks in Go, where no guest can reach them.
package engine

import (
	"strings"

	"avril/pkg/op"
	"avril/pkg/report"
)

// Settings is what the fronts need to know of the command line.
type Settings struct {
	Filter                           string
	NoRun, Only, ForbidOnly, Shuffle bool
	// Bail is the number of failed tests after which no more start, or 0.
	Bail int
	// Timeout is --timeout in milliseconds, if it was given.
	Timeout *float64
}

// Binding is the op.State through which the ops find what they serve.
type Binding struct {
	// Ledger is the current test file's.
	Ledger *Ledger
	// Patient says that node:test is loaded.
	Patient func()
	// Exit ends a program under `avril run`.
	Exit func(code int)
}

func ledger(h *op.Host) *Ledger { return op.State[Binding](h).Ledger }

// Ops is the group "engine".
func Ops() []op.Op {
	pure := func(name string, fn any) op.Op { return op.Sync(name, op.Pure(), fn) }
	return []op.Op{
		op.Direct3("declare", op.Pure(), func(h *op.Host, parent, role uint32, name string) (uint32, error) {
			return ledger(h).declare(parent, report.Role(role), name), nil
		}),
		op.Direct2("start", op.Pure(), func(h *op.Host, id uint32, timeout float64) (bool, error) {
			ledger(h).start(id, timeout)
			return true, nil
		}),
		op.Direct3("end", op.Pure(), func(h *op.Host, id, status uint32, reason string) (bool, error) {
			return ledger(h).end(id, report.Status(status), reason), nil
		}),
		pure("fail", func(h *op.Host, id uint32, thrown Thrown) { ledger(h).fail(id, ledger(h).explain("", thrown)) }),
		pure("failStuck", func(h *op.Host, id uint32, text string) {
			ledger(h).fail(id, &report.Failure{Detail: text, Timeout: true})
		}),
		pure("passFailure", func(h *op.Host, from, to uint32) { ledger(h).passFailure(from, to) }),
		pure("forgive", func(h *op.Host, id uint32, excuse string) { ledger(h).forgive(id, excuse) }),
		pure("limit", func(h *op.Host, id uint32, timeout float64) bool { return ledger(h).limit(id, timeout) }),
		pure("stalled", func(h *op.Host) uint32 { return ledger(h).stalled() }),
		pure("entry", func(h *op.Host) string { return h.Entry }),
		pure("failFile", func(h *op.Host, lead string, thrown Thrown) { ledger(h).FailFile(ledger(h).explain(lead, thrown)) }),
		pure("stray", func(h *op.Host, rejection bool, owner uint32, thrown Thrown) {
			ledger(h).stray(rejection, owner, thrown)
		}),
		pure("diagnostic", func(h *op.Host, id uint32, text string) { ledger(h).diagnostic(id, text) }),
		pure("countFiltered", func(h *op.Host, tests int) { ledger(h).countFiltered(tests) }),
		pure("matchesFilter", func(h *op.Host, name string) bool { return strings.Contains(name, ledger(h).Filter) }),
		pure("shuffle", func(h *op.Host, count int) []int { return ledger(h).shuffle(count) }),
		pure("randomSeed", func(h *op.Host) []int32 { return ledger(h).randomSeed() }),
		pure("bePatient", func(h *op.Host) {
			if h.Testing {
				op.State[Binding](h).Patient()
			}
		}),
		pure("idle", func(h *op.Host) { ledger(h).idle() }),
		pure("stop", func(h *op.Host, thrown Thrown) { ledger(h).Stop(ledger(h).explain("", thrown)) }),
		pure("finish", func(h *op.Host) { ledger(h).finish() }),
		pure("fileSettings", func(h *op.Host) Settings { return ledger(h).Settings }),
		pure("format", func(_ *op.Host, thrown Thrown) string { return thrown.String() }),
		pure("exit", func(h *op.Host, code int) { op.State[Binding](h).Exit(code) }),
	}
}
