package child

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"

	"avril/pkg/builtin/fs"
	"avril/pkg/op"
)

// Stdio says what one descriptor of the child is.
type Stdio struct {
	// Kind is "pipe", "channel" (a pipe that goes both ways, as any beyond stderr does), "ignore" or "fd".
	Kind string
	// FD is, for "fd", a standard descriptor or an open file, pipe or socket of the guest.
	FD op.Handle `js:"fd,omitempty"`
}

// wiring gathers the descriptors for one start.
type wiring struct {
	h      *op.Host
	p      *process
	theirs []uintptr
	// spent are those of theirs that were made for the child alone.
	spent []int
}

// closedInChild is ForkExec's mark for a descriptor that the child does not get.
const closedInChild = ^uintptr(0)

func (w *wiring) connect(stdio []Stdio) (err error) {
	w.p.pipes = make([]op.Handle, len(stdio))
	for i, s := range stdio {
		switch {
		case s.Kind == "pipe" || s.Kind == "channel":
			var ours *fs.File
			if ours, err = w.pipe(i, i > 2 || s.Kind == "channel", i == 0); err == nil {
				w.p.pipes[i] = w.h.Add(ours)
			}
		case s.Kind == "fd":
			err = w.share(i, s.FD)
		case i > 2:
			w.theirs = append(w.theirs, closedInChild)
		default:
			var null int
			if null, err = syscall.Open(os.DevNull, syscall.O_RDWR|syscall.O_CLOEXEC, 0); err == nil {
				w.give(null)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *wiring) give(fd int) {
	w.theirs, w.spent = append(w.theirs, uintptr(fd)), append(w.spent, fd)
}

// pipe gives the child one end and returns the other. The standard three are true
// pipes, because a socket cannot be opened again as /dev/stdin or /dev/stdout.
func (w *wiring) pipe(index int, bothWays, childReads bool) (*fs.File, error) {
	create := newPipe
	if bothWays {
		create = newSocketPair
	}
	ends, err := create()
	if err != nil {
		return nil, err
	}
	if childReads {
		ends[0], ends[1] = ends[1], ends[0]
	}
	w.give(ends[1])
	name := fmt.Sprintf("descriptor %d", index)
	if index <= 2 {
		name = [...]string{"stdin", "stdout", "stderr"}[index]
	}
	return fs.NewPipe(ends[0], name+" of "+w.p.about), nil
}

func (w *wiring) share(index int, fd op.Handle) error {
	var shared syscall.Conn
	var err error
	switch {
	case w.h.Testing && (fd == 1 || fd == 2):
		var ours *fs.File
		if ours, err = w.pipe(index, false, false); err == nil {
			w.p.relays = append(w.p.relays, startRelay(w.h, ours, int(fd)))
		}
		return err
	case fd >= 0 && fd <= 2:
		shared, err = fs.Standard(w.h, fd)
	default:
		if shared, err = op.Get[syscall.Conn](w.h, fd); err != nil {
			return syscall.EBADF
		}
	}
	if err != nil {
		return err
	}
	raw, err := shared.SyscallConn()
	if err != nil {
		return err
	}
	// The guest is inside this op, so it cannot close the descriptor before the fork.
	return raw.Control(func(fd uintptr) {
		w.theirs = append(w.theirs, fd)
		if pipe, ok := shared.(*fs.File); ok && pipe.IsPipe() {
			// Programs expect their input to wait. The flag is shared with us, but the pipe is theirs now.
			_ = syscall.SetNonblock(int(fd), false)
		}
	})
}

// release closes the child's ends, and ours too if it did not start.
func (w *wiring) release(started bool) {
	for _, fd := range w.spent {
		_ = syscall.Close(fd)
	}
	for _, handle := range w.p.pipes {
		if !started && handle != 0 {
			_ = w.h.Remove(handle).Close()
		}
	}
}

// relay carries what a test's child writes to an inherited stream, since a test's output travels with its events.
type relay struct {
	h   *op.Host
	raw syscall.RawConn
	fd  int
	mu  sync.Mutex
	// chunk is as large as the pipe, so that one read takes all that it holds.
	chunk [fs.PipeCapacity]byte
}

func startRelay(h *op.Host, pipe *fs.File, fd int) *relay {
	r := &relay{h: h, fd: fd}
	r.raw, _ = pipe.SyscallConn() // fails only for a nil file
	handle := h.Add(pipe)
	go func() {
		_ = r.raw.Read(func(from uintptr) bool {
			more, open := true, true
			for more && h.Ctx.Err() == nil {
				more, open = r.forward(from)
			}
			return !open || more
		})
		h.Remove(handle)
		_ = pipe.Close()
	}()
	return r
}

func (r *relay) forward(from uintptr) (more, open bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n, err := syscall.Read(int(from), r.chunk[:])
	if n > 0 {
		_ = r.h.Write(r.fd, r.chunk[:n]) // with no reader, the child's output is dropped
	}
	return n > 0, n > 0 || errors.Is(err, syscall.EAGAIN)
}

// flush passes on what has been written by now. It does not wait for the end: a grandchild may hold the pipe.
func (r *relay) flush() {
	_ = r.raw.Control(func(from uintptr) { r.forward(from) }) // a closed pipe was read to its end
}
