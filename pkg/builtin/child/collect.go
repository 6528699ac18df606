package child

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"sync"
	"syscall"
	"time"

	"avril/pkg/builtin/fs"
	"avril/pkg/op"
)

// Limits say when to stop a child whose output is collected. Zero means no limit.
type Limits struct {
	// Timeout is in milliseconds.
	Timeout float64
	// MaxBuffer counts the bytes of all streams together.
	MaxBuffer  float64
	KillSignal int
}

// Outcome is a child's whole life.
type Outcome struct {
	Exit Exit
	// Output has what each pipe gave, and null elsewhere.
	Output [][]byte
	// Error is the system's word for the limit that was passed.
	Error *op.Error
}

func collectSync(h *op.Host, handle op.Handle, input []byte, limits Limits) (Outcome, error) {
	p, err := op.Get[*process](h, handle)
	if err != nil {
		return Outcome{}, err
	}
	ctx, done := h.Block(p.about)
	defer done()
	return p.collect(ctx, h, handle, input, limits)
}

func collectAsync(h *op.Host, handle op.Handle, input []byte, limits Limits) (Outcome, error) {
	p, err := op.Get[*process](h, handle)
	if err != nil {
		return Outcome{}, err
	}
	return p.collect(h.Ctx, h, handle, input, limits)
}

// collect feeds the child and reads its pipes to their end. It returns only once nothing uses input any more.
func (p *process) collect(ctx context.Context, h *op.Host, handle op.Handle, input []byte, limits Limits) (Outcome, error) {
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if limits.Timeout > 0 && limits.Timeout <= math.MaxInt32 {
		defer time.AfterFunc(time.Duration(limits.Timeout*1e6), func() { stop(syscall.ETIMEDOUT) }).Stop()
	}
	pipes := make([]*fs.File, len(p.pipes))
	for i, handle := range p.pipes {
		pipes[i] = pipeOf(h, handle)
		h.Remove(handle)
	}
	keep := context.AfterFunc(limited, func() {
		_ = p.signal(syscall.Signal(limits.KillSignal), false)
		for _, pipe := range pipes {
			if pipe != nil {
				_ = pipe.SetDeadline(time.Now())
			}
		}
	})
	defer keep()

	outcome := Outcome{Output: transfer(pipes, input, &budget{limit: limits.MaxBuffer, stop: stop})}
	select {
	case <-p.exited:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return Outcome{}, errors.Join(ctx.Err(), p.Close())
	}
	outcome.Exit = p.finish(h, handle)
	if errno, ok := errors.AsType[syscall.Errno](context.Cause(limited)); ok {
		outcome.Error = op.Exception(errno)
	}
	return outcome, nil
}

// transfer closes each pipe as it ends. One that fails has ended too: a child need not read its input.
func transfer(pipes []*fs.File, input []byte, b *budget) [][]byte {
	output := make([][]byte, len(pipes))
	var group sync.WaitGroup
	for i, pipe := range pipes {
		if pipe == nil {
			continue
		}
		group.Go(func() {
			if i == 0 {
				_, _ = pipe.Write(input)
			} else {
				var read bytes.Buffer
				_, _ = read.ReadFrom(io.TeeReader(pipe, b))
				output[i] = read.Bytes()
			}
			_ = pipe.Close()
		})
	}
	group.Wait()
	return output
}

// budget counts the bytes of output against a limit, if there is one.
type budget struct {
	mu    sync.Mutex
	limit float64
	used  float64
	stop  context.CancelCauseFunc
}

func (b *budget) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used += float64(len(data)); b.limit > 0 && b.used > b.limit {
		b.stop(syscall.ENOBUFS)
	}
	return len(data), nil
}
