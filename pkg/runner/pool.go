package runner

import (
	"slices"
	"time"

	"avril/pkg/options"
	"avril/pkg/proctree"
	"avril/pkg/report"
)

// Pool owns the worker processes. They stay warm from one run to the next.
type Pool struct {
	// options is nil until the flags are parsed.
	options *options.Options
	workers []*worker
	bell    chan ring
}

// StartPool starts the first worker, which gets ready while the caller parses flags and finds files.
func StartPool() *Pool {
	proctree.Adopt()
	p := &Pool{bell: make(chan ring, 64)}
	_, _ = p.grow() // A run that finds no worker tries again, and reports the error.
	return p
}

func (p *Pool) configure(o *options.Options) {
	p.options = o
	for _, w := range p.workers {
		w.link.SendOptions(o)
		w.link.Push()
	}
}

func (p *Pool) grow() (*worker, error) {
	w, err := spawn(p.bell)
	if err != nil {
		return nil, err
	}
	p.workers = append(p.workers, w)
	if p.options != nil {
		w.link.SendOptions(p.options)
		w.link.Push()
	}
	return w, nil
}

// bury reaps a dead worker, kills what it left behind, and returns why it died.
func (p *Pool) bury(w *worker) string {
	status := w.reap()
	p.workers = slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w })
	alive := make([]int, len(p.workers))
	for i, other := range p.workers {
		alive[i] = other.link.Pid
	}
	proctree.KillDescendants(alive...)
	defer w.link.Close()
	if w.killed != "" || w.dismissed {
		return w.killed
	}
	return causeOfDeath(status, w.link.Noise())
}

// dismissAll lets the workers start on their way out.
func (p *Pool) dismissAll() {
	for _, w := range p.workers {
		if w.finished == 0 {
			w.kill("not needed") // It has nothing to save, and may still be starting.
		}
		w.dismiss(time.Now())
	}
}

// Close returns once no worker, and no descendant of one, is left.
func (p *Pool) Close() {
	p.dismissAll()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for len(p.workers) > 0 {
		select {
		case news := <-p.bell:
			if !news.alive {
				p.bury(news.worker)
			}
		case now := <-ticker.C:
			for _, w := range p.workers {
				_ = w.link.Drain(func(*report.Event) {}) // Nothing that it says matters now.
				w.inspect(now, 0)
			}
		}
	}
}
