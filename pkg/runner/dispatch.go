package runner

import (
	"math"
	"time"
)

const (
	// quickFile is the duration under which waiting for the next job would be felt.
	quickFile = 50 * time.Millisecond
	// quickDepth is how many quick files one of several workers may hold.
	quickDepth = 12
)

// dispatch hands out pending files, and starts and dismisses workers to suit.
func (r *round) dispatch() {
	if !r.stopped {
		if err := r.assign(); err != nil {
			r.interrupt(err.Error())
		}
	}
	if r.stopped {
		for _, t := range r.pending {
			r.close(t)
		}
		r.pending = nil
	}
	for _, w := range r.pool.workers {
		if w.closed && len(w.queue) == 0 {
			w.dismiss(r.now)
		}
		w.link.Push()
	}
}

func (r *round) assign() error {
	r.rebalance()
	busy := r.busy()
	for ; busy < r.config.Jobs && len(r.pending) > 0; busy++ {
		w, err := r.idleWorker()
		if err != nil && busy == 0 {
			return err
		} else if err != nil {
			break // Short of processes or descriptors: the busy workers will get there.
		}
		if err := r.send(w); err != nil {
			return err
		}
	}
	for _, w := range r.pool.workers {
		for len(w.queue) > 0 && !w.closed && len(r.pending) > 0 && len(w.queue) < r.depth(w) {
			if err := r.send(w); err != nil {
				return err
			}
		}
	}
	if r.config.ProcessPerFile && len(r.pending) > 0 {
		_, _ = r.idleWorker() // The next file's process starts meanwhile, or else when it is due.
	}
	return nil
}

func (r *round) busy() (n int) {
	for _, w := range r.pool.workers {
		if len(w.queue) > 0 {
			n++
		}
	}
	return n
}

func (r *round) idleWorker() (*worker, error) {
	for _, w := range r.pool.workers {
		if len(w.queue) == 0 && !w.closed {
			return w, nil
		}
	}
	return r.pool.grow()
}

// depth is how long w's queue may be. A worker prepares its next files while one runs,
// so deeper is faster, unless the next step depends on a verdict.
func (r *round) depth(w *worker) int {
	switch c := r.config; {
	case c.ProcessPerFile, c.Bail > 0, c.Retry > 0 && c.Options.Test.SharedIsolate:
		return 1
	case c.LogDir != "", w.queue[0].suspect, r.pending[0].suspect:
		return 1
	case c.Jobs == 1:
		return math.MaxInt
	case w.quick:
		return min(quickDepth, 2+len(r.pending)/(2*c.Jobs))
	default:
		return 1
	}
}

// rebalance frees the files that wait behind a slow one while a job slot is idle.
// The worker that held them is replaced, which costs little beside a slow file.
func (r *round) rebalance() {
	if len(r.pending) > 0 || r.busy() >= r.config.Jobs {
		return
	}
	for _, w := range r.pool.workers {
		if len(w.queue) > 1 && w.running() && r.now.Sub(w.queue[0].file.StartedAt()) > quickFile {
			r.recall(w)
		}
	}
}

// recall takes back all that w has not started.
func (r *round) recall(w *worker) {
	r.takeBack(w, min(max(w.link.Recall()-w.finished, 0), len(w.queue)))
}

func (r *round) send(w *worker) error {
	t := r.pending[0]
	if err := r.openLog(t); err != nil {
		return err
	}
	r.pending, w.queue = r.pending[1:], append(w.queue, t)
	t.job.Fresh, w.stale = w.stale || t.file.Attempt() > 1, false
	if r.config.Bail > 0 {
		t.job.Bail = r.config.Bail - r.failures
	}
	w.link.SendJob(&t.job)
	if len(w.queue) == 1 {
		w.link.Push()
	}
	return nil
}
