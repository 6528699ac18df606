package runner

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/coverage"
	"avril/pkg/discovery"
	"avril/pkg/report"
)

// lastWords is how long a reader has to take the output after a signal.
const lastWords = 2 * time.Second

// Session is the life of `avril test`: one run, or many under --watch.
type Session struct {
	// Observe, when set, hears of every attempt at a file. The result is nil after a crash.
	Observe func(discovery.File, *report.FileResult)
	// Ran, when set, is called after a run's last file and before its summary.
	Ran func()
	// KeepWarm says that another run will follow.
	KeepWarm bool

	config  *Config
	pool    *Pool
	console *report.Console
	signals chan os.Signal
	// signal is what ended the session early: SIGPIPE stands for a closed stdout.
	signal   syscall.Signal
	coverage *coverage.Collector
}

// NewSession takes over the pool, stdout, stderr and the signals that end a process.
func NewSession(pool *Pool, config *Config) *Session {
	pool.configure(&config.Options)
	s := &Session{config: config, pool: pool, console: report.NewConsole(), signals: make(chan os.Signal, 2)}
	signal.Notify(s.signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		signal.Notify(s.signals, syscall.SIGHUP)
	}
	return s
}

// Config returns what the session was made with.
func (s *Session) Config() *Config { return s.config }

// Warn prints a line on stderr, in order with the report.
func (s *Session) Warn(line string) {
	s.console.Warn(line)
	s.console.Flush()
}

// Renew gives the next run new workers. A worker reads avril.conf and the lock only when it starts.
func (s *Session) Renew() { s.pool.dismissAll() }

// Over says that a signal or a closed stdout has ended the session.
func (s *Session) Over() bool { return s.signal != 0 || s.console.Err() != nil }

// Await waits between runs until ready delivers or the session is over.
func (s *Session) Await(ready <-chan struct{}) {
	probe := time.NewTicker(time.Second)
	defer probe.Stop()
	for !s.Over() {
		select {
		case <-ready:
			return
		case news := <-s.pool.bell:
			if !news.alive {
				s.pool.bury(news.worker)
			}
		case <-probe.C:
			s.console.Probe()
		case received := <-s.signals:
			s.noteSignal(received)
		}
	}
}

func (s *Session) noteSignal(received os.Signal) (cause string) {
	s.signal, _ = received.(syscall.Signal)
	return "interrupted by " + unix.SignalName(s.signal)
}

func (s *Session) noteBrokenOutput() (cause string) {
	if errors.Is(s.console.Err(), syscall.EPIPE) {
		s.signal = syscall.SIGPIPE
	}
	return "interrupted by a closed stdout"
}

// Close finishes the output, leaves no process behind, and returns the exit code.
func (s *Session) Close(ok bool) int {
	drained := s.console.Drained()
	s.pool.Close()
	if s.signal == 0 {
		select {
		case <-drained:
		case received := <-s.signals:
			s.noteSignal(received)
		}
	} else {
		select {
		case <-drained:
		case <-s.signals:
		case <-time.After(lastWords):
		}
	}
	if err := s.console.Err(); err != nil && !errors.Is(err, syscall.EPIPE) {
		s.console.Warn("error: writing to stdout: " + err.Error())
		<-s.console.Drained()
		ok = false
	}
	switch {
	case s.signal != 0:
		return signalBase + int(s.signal)
	case ok:
		return ExitOK
	default:
		return ExitFailed
	}
}
