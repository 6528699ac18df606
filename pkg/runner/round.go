package runner

import (
	"fmt"
	"slices"
	"time"

	"avril/pkg/discovery"
	"avril/pkg/options"
	"avril/pkg/report"
)

const (
	// tick is how often rings are read and workers inspected when no doorbell rings.
	tick = 20 * time.Millisecond
	// liveAfter keeps the live line away from runs that end before it could be read.
	liveAfter = 200 * time.Millisecond
)

// task is a file on its way through a round.
type task struct {
	source discovery.File
	job    options.Job
	file   *report.File
	log    *fileLog
	// suspect says that a worker died while this task was next, so it now gets one to itself.
	suspect bool
}

// round runs each selected file once, retries aside. It is a single goroutine's state.
type round struct {
	*run
	pending []*task
	// open counts the tasks that are pending or in a worker's queue.
	open, total int
	began, now  time.Time
	progress    string
}

func (r *run) round(files []discovery.File, seed uint64) {
	now := time.Now()
	rd := &round{run: r, open: len(files), total: len(files), began: now, now: now}
	for _, f := range files {
		rd.pending = append(rd.pending, &task{
			source: f,
			job:    options.Job{Entry: f.Entry, Seed: seed},
			file:   r.report.AddFile(discovery.Display(f.Entry, r.config.Options.Cwd), seed),
		})
	}
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for rd.dispatch(); rd.open > 0; rd.dispatch() {
		r.console.Flush()
		select {
		case news := <-r.pool.bell:
			rd.now = time.Now()
			rd.drain(news.worker)
			if !news.alive {
				rd.bury(news.worker)
			}
		case <-ticker.C:
			rd.now = time.Now()
			rd.patrol()
		case signal := <-r.signals:
			rd.interrupt(r.noteSignal(signal))
		case <-r.console.Broken():
			rd.interrupt(r.noteBrokenOutput())
		}
	}
	r.console.SetLive("")
}

func (r *round) patrol() {
	for _, w := range r.pool.workers {
		r.drain(w)
		w.inspect(r.now, r.config.Options.MaxHeapMB)
	}
	r.console.Probe()
	if r.console.Terminal && r.now.Sub(r.began) > liveAfter {
		r.console.SetLive(r.liveLine())
	}
}

func (r *round) liveLine() string {
	var oldest *report.File
	for _, w := range r.pool.workers {
		if w.running() && (oldest == nil || w.queue[0].file.StartedAt().Before(oldest.StartedAt())) {
			oldest = w.queue[0].file
		}
	}
	activity := r.progress
	if activity == "" && oldest != nil {
		activity = oldest.Activity()
	}
	return fmt.Sprintf("[%d/%d files, %ds] %s", r.total-r.open, r.total, r.now.Sub(r.began)/time.Second, activity)
}

func (r *round) drain(w *worker) {
	if err := w.link.Drain(func(e *report.Event) { r.handle(w, e) }); err != nil {
		w.kill(err.Error())
	}
}

func (r *round) handle(w *worker, e *report.Event) {
	if e.Kind == report.Progress {
		r.progress = e.Text
		return
	}
	if len(w.queue) == 0 {
		return
	}
	t := w.queue[0]
	t.file.Handle(e, r.now)
	switch e.Kind {
	case report.FileStart:
		w.beforeFile = w.resident
	case report.Start:
		r.progress = ""
	case report.Stopping:
		if w.deadline.IsZero() {
			w.deadline = r.now.Add(stopGrace)
		}
	case report.Measuring:
		if !w.deadline.IsZero() {
			w.deadline = r.now.Add(measureGrace)
		}
	case report.FileEnd:
		w.queue, w.deadline = w.queue[1:], time.Time{}
		w.finished++
		w.quick = r.now.Sub(t.file.StartedAt()) < quickFile
		// A retry is promised a new isolate, which only a new worker gives when files share one.
		if t.file.Result.Retire || r.config.ProcessPerFile || r.config.Options.Test.SharedIsolate && r.willRetry(t) {
			r.takeBack(w, 0)
		} else if r.willRetry(t) && len(w.queue) > 1 {
			r.recall(w) // Later files' output waits for the retry, so it must not be last in a long queue.
		}
		r.finish(t)
	}
}

// bury gives a dead worker's running file its verdict, and its queue to the others.
func (r *round) bury(w *worker) {
	cause := r.pool.bury(w)
	if len(w.queue) == 0 {
		return
	}
	t := w.queue[0]
	if !t.file.Started() && !t.suspect {
		t.suspect = true
		r.takeBack(w, 0)
		return
	}
	r.takeBack(w, 1)
	t.file.Crash(cause, r.now)
	r.finish(t)
}

// takeBack closes w to new jobs, and makes all but the first keep of its queue pending again.
func (r *round) takeBack(w *worker, keep int) {
	r.pending = slices.Concat(w.queue[keep:], r.pending)
	w.queue, w.closed = w.queue[:keep], true
}

func (r *round) willRetry(t *task) bool {
	return !t.file.OK() && t.file.Attempt() <= r.config.Retry && !r.stopped
}

// finish follows a file's verdict.
func (r *round) finish(t *task) {
	r.progress = ""
	r.closeLog(t)
	r.observe(t.source, t.file.Result)
	if r.willRetry(t) {
		t.file.Retry()
		r.pending = slices.Insert(r.pending, 0, t)
		return
	}
	r.close(t)
	if !t.file.OK() {
		r.failures += max(t.file.Failed, 1)
		if r.config.Bail > 0 && r.failures >= r.config.Bail && !r.stopped {
			r.stopped = true
			r.report.Note("bailed out after " + report.Plural(r.failures, "failure"))
		}
	}
}

func (r *round) close(t *task) {
	r.closeLog(t)
	t.file.Close()
	r.open--
}

// interrupt ends the round now, and says what was running.
func (r *round) interrupt(cause string) {
	r.now, r.stopped = time.Now(), true
	said := false
	for _, w := range r.pool.workers {
		w.kill(cause)
		r.drain(w)
		if w.running() {
			file := w.queue[0].file
			r.report.Fail(cause + " while running " + file.Activity())
			file.Interrupt(cause, r.now)
			said = true
		}
		r.takeBack(w, 0)
	}
	if !said {
		r.report.Fail(cause)
	}
}
