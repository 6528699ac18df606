package worker

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"avril/pkg/guest"
	"avril/pkg/harness"
	"avril/pkg/harness/engine"
	"avril/pkg/options"
	"avril/pkg/report"
	"avril/pkg/v8host"
)

const (
	// tick is the watchdog's period, which adds to its slack.
	tick = 20 * time.Millisecond
	// trustFiles is how long the loader may assume that nobody else has changed a file.
	trustFiles = 100 * time.Millisecond
	maxAhead   = 6
	manyJobs   = 8
)

// slot is one job. Its goroutine prepares it, runs it when its turn comes, and disposes of it,
// so that an isolate tends to stay on one core.
type slot struct {
	job  options.Job
	turn chan struct{}
	// ledger is set before turn closes, and running once the file's code may run.
	ledger  *engine.Ledger
	running atomic.Pointer[harness.File]
}

// queue runs jobs in order, one at a time, while the next few are prepared.
type queue struct {
	runtime *guest.Runtime
	emit    func(*report.Event)

	mu sync.Mutex
	// slots[0] has the turn.
	slots []*slot
	// epoch grows whenever files may have changed.
	epoch     atomic.Uint64
	trustedAt time.Time
	// shared is the isolate of --isolation=none.
	shared *harness.File
	// unfinished counts the files whose end is yet to be reported.
	unfinished atomic.Int32
	// saving counts the files whose code is yet to be cached.
	saving sync.WaitGroup
}

func (q *queue) serve(next func() (options.Job, error)) error {
	room := make(chan struct{}, min(max(q.runtime.CPUs, 2), maxAhead))
	for served := 0; ; served++ {
		if served == manyJobs {
			q.runtime.TuneForMany()
		}
		room <- struct{}{}
		job, err := next()
		if err != nil {
			if q.unfinished.Load() == 0 {
				q.saving.Wait()
			}
			return err
		}
		s := &slot{job: job, turn: make(chan struct{})}
		q.enqueue(s)
		q.saving.Add(1)
		q.unfinished.Add(1)
		go func() {
			q.work(s)
			<-room
		}()
	}
}

func (q *queue) active() *slot {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.slots) == 0 {
		return nil
	}
	return q.slots[0]
}

func (q *queue) enqueue(s *slot) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if s.job.Fresh {
		q.distrust()
	}
	if q.slots = append(q.slots, s); len(q.slots) == 1 {
		q.giveTurn()
	}
}

func (q *queue) passTurn(changedFiles bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if changedFiles {
		q.distrust()
	}
	if q.slots = q.slots[1:]; len(q.slots) > 0 {
		q.giveTurn()
	}
}

func (q *queue) distrust() {
	q.runtime.Loader.Invalidate()
	q.epoch.Add(1)
	q.trustedAt = time.Now()
}

func (q *queue) giveTurn() {
	if time.Since(q.trustedAt) > trustFiles {
		q.distrust()
	}
	s := q.slots[0]
	s.ledger = harness.NewLedger(q.runtime, s.job, q.emit)
	q.emit(&report.Event{Kind: report.FileStart})
	close(s.turn)
}

func (q *queue) work(s *slot) {
	f := q.prepare(s)
	result := f.Run(s.ledger, func() { s.running.Store(f) })
	changed := f.ChangedFiles()
	end := func() {
		// First, since the runner may dismiss the worker as soon as it sees the event.
		q.unfinished.Add(-1)
		q.emit(&report.Event{Kind: report.FileEnd, File: result})
		q.passTurn(changed)
	}
	keep := q.runtime.Options.Test.SharedIsolate && f.Reusable()
	if keep {
		q.shared = f
	} else {
		f.Close()
	}
	if !keep && v8host.FlagsChanged() {
		q.retire(result)
	}
	if keep || f.Large() {
		defer end()
	} else {
		end()
	}
	f.SaveCode()
	q.saving.Done()
	if !keep {
		f.Dispose()
	}
}

// retire ends the file and this process. The runner gives the waiting jobs to another.
func (q *queue) retire(result *report.FileResult) {
	result.Retire = true
	q.emit(&report.Event{Kind: report.FileEnd, File: result})
	q.runtime.Loader.Close()
	os.Exit(0)
}

// prepare returns once the slot has its turn, with the files as they then are.
func (q *queue) prepare(s *slot) *harness.File {
	if q.runtime.Options.Test.SharedIsolate {
		<-s.turn
		if f := q.shared; f != nil {
			q.shared = nil
			f.Load(s.job)
			return f
		}
	}
	epoch := q.epoch.Load()
	f := harness.Prepare(q.runtime, s.job, q.emit)
	<-s.turn
	if q.epoch.Load() == epoch || f.Current() {
		return f
	}
	f.Close()
	f.Dispose()
	return harness.Prepare(q.runtime, s.job, q.emit)
}

// touch counts a download as progress of the file that is waiting to start.
func (q *queue) touch() {
	if s := q.active(); s != nil && s.running.Load() == nil {
		s.ledger.Touch()
	}
}

// watch is the watchdog.
func (q *queue) watch() {
	budget := q.runtime.Options.Test.ProgressTimeout
	for range time.Tick(tick) {
		s := q.active()
		if s == nil {
			continue
		}
		if f := s.running.Load(); f != nil {
			f.Watch(time.Now())
		} else if time.Since(s.ledger.Clock().Progress) > budget {
			s.ledger.Seal(harness.NoProgress(budget, ", while its modules were loading"))
		}
	}
}
