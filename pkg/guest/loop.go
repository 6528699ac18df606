package guest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// shortSleep is the longest wait that ignores completions. Go's timers would round it up to a millisecond.
const shortSleep = 100 * time.Microsecond

// Call runs one of the core's exports, as v8host.Isolate.Call does, and counts as not yielding meanwhile.
func (g *Guest) Call(name string, result any, args ...any) error {
	g.busySince.Store(time.Now().UnixNano())
	defer g.busySince.Store(0)
	return g.Isolate.Call(name, result, args...)
}

// Busy is for how long the guest has not yielded. Any goroutine may ask.
func (g *Guest) Busy(now time.Time) time.Duration {
	since := g.busySince.Load()
	if since == 0 {
		return 0
	}
	return time.Duration(now.UnixNano() - since)
}

// Yield makes a sync op count as waiting, until resume is called.
func (g *Guest) Yield() (resume func()) {
	g.busySince.Store(0)
	return func() { g.busySince.Store(time.Now().UnixNano()) }
}

// Run turns the event loop until the guest is halted or fails, or until check says that it is over.
// check runs between turns, and gives a time by which it wants to run again, or zero.
func (g *Guest) Run(check func() (wake time.Time, over bool)) error {
	var timer *time.Timer
	for {
		var delay float64
		if err := g.Call("turn", &delay); err != nil {
			return err
		}
		wake, over := check()
		if over {
			return nil
		}
		sleep := time.Duration(delay * float64(time.Millisecond))
		if !wake.IsZero() {
			sleep = min(sleep, time.Until(wake))
		}
		if sleep > 0 && sleep <= shortSleep && len(g.completions) == 0 {
			Nap(sleep) // waking early costs one more turn
		} else if sleep > 0 && len(g.completions) == 0 {
			if timer == nil {
				timer = time.NewTimer(sleep)
				defer timer.Stop()
			}
			timer.Reset(sleep)
			select {
			case done := <-g.completions:
				if err := g.complete(done); err != nil {
					return err
				}
			case <-timer.C:
			case <-g.Host.Ctx.Done():
			}
		}
		for range len(g.completions) {
			if err := g.complete(<-g.completions); err != nil {
				return err
			}
		}
	}
}

func (g *Guest) complete(done completion) error {
	delete(g.tasks, done.id)
	g.sawOutside = true
	if done.err != nil {
		return g.Call("complete", nil, done.id, op.Exception(done.err))
	}
	return g.Call("complete", nil, done.id, (*op.Error)(nil), done.result)
}

// Pending lists what keeps the guest waiting, alike things counted together.
func (g *Guest) Pending() []string {
	var pending struct {
		Timers []string
		Ops    []int
	}
	if g.Call("describePending", &pending) != nil {
		return nil
	}
	all := pending.Timers
	for _, id := range pending.Ops {
		if task := g.tasks[id]; task != nil {
			all = append(all, strings.TrimSpace(task.Describe(g.Host)))
		}
	}
	slices.Sort(all)
	var lines []string
	for len(all) > 0 {
		count := 1
		for count < len(all) && all[count] == all[0] {
			count++
		}
		if count > 1 {
			all[0] += fmt.Sprintf(" (%d of them)", count)
		}
		lines, all = append(lines, all[0]), all[count:]
	}
	return lines
}

// Nap is for pauses that time.Sleep would round up to a millisecond. A signal ends it early.
func Nap(d time.Duration) {
	_, _ = unix.Select(0, nil, nil, nil, new(unix.NsecToTimeval(d.Nanoseconds())))
}
