package runner

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/proctree"
	"avril/pkg/wire"
)

const (
	// stopGrace is how long a worker has to obey its own termination.
	stopGrace = time.Second
	// measureGrace is how long it then has for the file's coverage and profile.
	measureGrace = time.Minute
	// frozenAfter is how long a worker may miss its heartbeat. It is counted in ticks,
	// so that time which the runner spent suspended is not held against the worker.
	frozenAfter = 5 * time.Second
	// memoryMargin is for what --max-heap does not cover: young objects, code, and the Go side.
	memoryMargin = 96 << 20
)

// worker is one process, as the runner sees it.
type worker struct {
	link *wire.Link
	// queue holds the tasks that were sent and have not ended. Events are about the first.
	queue []*task
	// finished counts its FileEnds, and quick says that the last file took next to no time.
	finished int
	quick    bool
	// stale says that files may have changed since its last job.
	stale bool
	// closed says that it gets no more jobs, and dismissed that it was told to exit.
	closed, dismissed bool
	// deadline is when it is killed, once it is stopping or dismissed.
	deadline time.Time
	// killed is why the runner killed it.
	killed string

	beats      uint64
	silentFor  time.Duration
	sampledAt  time.Time
	resident   int64
	beforeFile int64
}

// ring is a doorbell's news.
type ring struct {
	worker *worker
	alive  bool
}

func spawn(bell chan<- ring) (*worker, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	link, err := wire.Spawn(executable)
	if err != nil {
		return nil, err
	}
	w := &worker{link: link}
	go func() {
		for alive := true; alive; {
			alive = link.Wait()
			bell <- ring{w, alive}
		}
	}()
	return w, nil
}

func (w *worker) kill(why string) {
	if w.killed == "" {
		w.killed = why
	}
	w.closed = true
	// The worker is not reaped yet, so its id is still its own.
	_ = syscall.Kill(w.link.Pid, syscall.SIGKILL)
	_ = syscall.Kill(-w.link.Pid, syscall.SIGKILL)
}

func (w *worker) dismiss(now time.Time) {
	if !w.dismissed {
		w.closed, w.dismissed, w.deadline = true, true, now.Add(wire.Farewell)
		w.link.Dismiss()
	}
}

// inspect kills a worker that is overdue, frozen or too large. It is called on each tick.
func (w *worker) inspect(now time.Time, maxHeapMB int) {
	if beats := w.link.Beats(); beats != w.beats {
		w.beats, w.silentFor = beats, 0
	} else {
		w.silentFor += tick
	}
	if now.Sub(w.sampledAt) >= proctree.SampleInterval {
		w.sampledAt, w.resident = now, proctree.Resident(w.link.Pid)
		w.beforeFile = min(w.beforeFile, w.resident)
	}
	limit := int64(maxHeapMB) << 20
	switch {
	case !w.deadline.IsZero() && now.After(w.deadline):
		w.kill("the worker process ignored termination and was killed")
	case w.silentFor > frozenAfter:
		w.kill(fmt.Sprintf("the worker process was frozen for %s, as by SIGSTOP, and was killed", frozenAfter))
	case w.running() && w.resident-w.beforeFile > limit+limit/4+memoryMargin:
		w.kill(fmt.Sprintf("out of memory: the file holds more than the heap limit of %d MB (raise it with --max-heap)", maxHeapMB))
	}
}

func (w *worker) running() bool { return len(w.queue) > 0 && w.queue[0].file.Started() }

// reap waits for a worker whose doorbell has closed.
func (w *worker) reap() syscall.WaitStatus {
	_ = syscall.Kill(w.link.Pid, syscall.SIGKILL)
	_ = syscall.Kill(-w.link.Pid, syscall.SIGKILL)
	var status syscall.WaitStatus
	for {
		if _, err := syscall.Wait4(w.link.Pid, &status, 0, nil); !errors.Is(err, syscall.EINTR) {
			return status
		}
	}
}

// causeOfDeath puts in a line or two what the engine says in hundreds.
func causeOfDeath(status syscall.WaitStatus, noise string) string {
	var fatal []string
	inV8Report := false
	for line := range strings.Lines(noise) {
		if cause, found := strings.CutPrefix(line, "avril-fatal: "); found {
			return strings.TrimSpace(cause)
		}
		text := strings.TrimSpace(strings.TrimPrefix(line, "#"))
		switch {
		case len(fatal) == 0 && isFatalLine(text):
			fatal, inV8Report = append(fatal, text), line[0] == '#'
		case inV8Report && line[0] == '#' && text != "" && !strings.HasPrefix(text, "FailureMessage"):
			fatal = append(fatal, text)
		default:
			inV8Report = false
		}
	}
	// A release build of V8 knows neither its file nor its line.
	words := strings.TrimPrefix(strings.Join(fatal, ": "), "Fatal error in , line 0: ")
	switch {
	case strings.Contains(words, "reserve the virtual address space") || strings.Contains(words, "CagedHeap reservation"):
		return "V8 could not reserve its address space (lift any limit with `ulimit -v unlimited`): " + words
	case strings.Contains(words, "invalid size") || strings.Contains(words, "out of memory"):
		return "out of memory: the worker process crashed on an allocation that was too large: " + words
	case words != "":
		return "the worker process crashed: " + words
	case status.Signal() == syscall.SIGKILL:
		return "the worker process crashed (SIGKILL): a test sent it, or the system ran out of memory"
	case status.Signaled():
		return fmt.Sprintf("the worker process crashed (%s)", unix.SignalName(status.Signal()))
	default:
		return fmt.Sprintf("the worker process crashed (exit code %d)", status.ExitStatus())
	}
}

// isFatalLine knows the first line of V8's and the Go runtime's last words.
func isFatalLine(text string) bool {
	for _, start := range []string{"Fatal ", "fatal error: ", "panic: ", "SIG", "error: "} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}
