package wire

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"avril/pkg/options"
	"avril/pkg/proctree"
	"avril/pkg/report"
)

// WorkerArg is the first argument of a worker process. It is as long as "test", which early_linux.c overwrites with it.
const WorkerArg = "+job"

const (
	// beatInterval is the time between a worker's signs of life.
	beatInterval = 250 * time.Millisecond
	// Farewell is how long a dismissed worker may take to finish its cache writes.
	Farewell = 5 * time.Second
	// lowWater is the queue length at which the runner should hear of a FileEnd at once.
	lowWater = 2
	// outputChunk keeps a huge print from becoming a huge buffer on both sides.
	outputChunk = 64 << 10
)

// Worker is the worker's end.
type Worker struct {
	ring ring

	// inbox is unbounded so that EOF is seen at once, however many jobs precede it.
	inboxMu   sync.Mutex
	arrived   sync.Cond
	inbox     [][]byte
	dismissed bool
	done      chan struct{}

	// unfinished counts the jobs received without a FileEnd.
	unfinished atomic.Int64
	inFile     atomic.Bool

	emitMu  sync.Mutex
	scratch []byte
}

// Connect takes up the descriptors that the runner passed, and starts the heartbeat.
//
// When the runner goes away in the middle of a file, the process kills its descendants
// and exits by itself. Between files it has Farewell to do so in good order.
func Connect() (*Worker, error) {
	r, err := mapRing(ringFD)
	if err != nil {
		return nil, fmt.Errorf("a worker must be started by `avril test`: %w", err)
	}
	_ = syscall.Close(ringFD)
	syscall.CloseOnExec(jobsFD)
	syscall.CloseOnExec(doorbellFD)
	w := &Worker{ring: r, done: make(chan struct{})}
	w.arrived.L = &w.inboxMu
	w.unfinished.Store(-1) // The first message is not a job.
	go w.receive()
	go func() {
		for range time.Tick(beatInterval) {
			r.beats.Add(1)
		}
	}()
	return w, nil
}

func (w *Worker) receive() {
	in := bufio.NewReader(os.NewFile(jobsFD, "jobs"))
	for {
		message, err := readMessage(in)
		if err != nil {
			break
		}
		w.unfinished.Add(1)
		w.inboxMu.Lock()
		w.inbox = append(w.inbox, message)
		w.inboxMu.Unlock()
		w.arrived.Signal()
	}
	w.inboxMu.Lock()
	w.dismissed = true
	w.inboxMu.Unlock()
	w.arrived.Broadcast()
	close(w.done)
	for deadline := time.Now().Add(Farewell); !w.inFile.Load() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	proctree.KillDescendants()
	os.Exit(1)
}

func readMessage(in io.Reader) ([]byte, error) {
	var prefix [prefixSize]byte
	if _, err := io.ReadFull(in, prefix[:]); err != nil {
		return nil, err
	}
	message := make([]byte, binary.LittleEndian.Uint32(prefix[:]))
	_, err := io.ReadFull(in, message)
	return message, err
}

func (w *Worker) next(into any) error {
	w.inboxMu.Lock()
	defer w.inboxMu.Unlock()
	for len(w.inbox) == 0 && !w.dismissed {
		w.arrived.Wait()
	}
	if w.dismissed {
		return io.EOF
	}
	message := w.inbox[0]
	w.inbox[0], w.inbox = nil, w.inbox[1:]
	return decodeMessage(message, into)
}

// Options waits for the run's options. Call it once, before NextJob.
// It returns io.EOF when the runner turned out to need no worker.
func (w *Worker) Options() (*options.Options, error) {
	o := new(options.Options)
	return o, w.next(o)
}

// NextJob waits for a job. Once the worker is dismissed it returns io.EOF, even if jobs were queued.
func (w *Worker) NextJob() (options.Job, error) {
	var job options.Job
	err := w.next(&job)
	return job, err
}

// Done is closed when the runner has dismissed the worker, or died.
func (w *Worker) Done() <-chan struct{} { return w.done }

// Emit sends an event, from any goroutine, and keeps nothing of it. It rings the
// doorbell by itself for Stopping, and for a FileEnd that leaves little or nothing to do.
// It never returns from the FileStart of a job that the runner has taken back.
func (w *Worker) Emit(e *report.Event) {
	if e.Kind == report.FileStart {
		w.claimJob()
	}
	w.emitMu.Lock()
	defer w.emitMu.Unlock()
	text, urgent := e.Text, false
	switch e.Kind {
	case report.Stdout, report.Stderr:
		for ; len(text) > outputChunk; text = text[outputChunk:] {
			w.write(e, text[:outputChunk])
		}
	case report.FileEnd:
		w.inFile.Store(false)
		urgent = w.unfinished.Add(-1) <= lowWater || e.File != nil && e.File.Retire
	case report.Stopping:
		urgent = true
	}
	w.write(e, text)
	if urgent {
		w.Flush()
	}
}

func (w *Worker) claimJob() {
	begun := w.ring.begun.Load()
	if begun&recalled == 0 && w.ring.begun.CompareAndSwap(begun, begun+1) {
		w.inFile.Store(true)
		return
	}
	w.Flush()
	<-w.done
	w.inFile.Store(true)
	select {}
}

func (w *Worker) write(e *report.Event, text string) {
	w.scratch = appendEvent(w.scratch[:0], e, text)
	for rest := w.scratch; len(rest) > 0; {
		n, used := w.ring.put(rest)
		if used >= ringSize/4 && used-n < ringSize/4 {
			w.Flush()
		}
		if rest = rest[n:]; len(rest) > 0 && n == 0 {
			w.Flush()
			select {
			case <-w.done:
				return
			case <-time.After(50 * time.Microsecond):
			}
		}
	}
	if cap(w.scratch) > ringSize {
		w.scratch = nil
	}
}

// Flush asks the runner to read now what was emitted.
func (w *Worker) Flush() {
	// A full pipe is ringing already, and a broken one has nobody to wake.
	_, _ = syscall.Write(doorbellFD, []byte{0})
}
