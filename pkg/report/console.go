package report

import (
	"errors"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Console prints sections in order on stdout and stderr without ever blocking its caller.
// Its methods are for one goroutine; a second one does the writing.
type Console struct {
	// Terminal says that stdout can show a live line, and Color that it wants colour.
	Terminal, Color bool

	// merged says that both streams lead to one place, so one write can serve both.
	merged   bool
	sections []*section
	spool    spool

	mu      sync.Mutex
	queue   []chunk
	live    string
	waiters []chan struct{}
	wake    chan struct{}

	breakOnce sync.Once
	broken    chan struct{}
	err       error

	// These belong to the writing goroutine.
	pending []byte
	stream  byte
	midLine bool
	shown   string
}

// NewConsole takes over the process's stdout and stderr.
func NewConsole() *Console {
	c := &Console{wake: make(chan struct{}, 1), broken: make(chan struct{})}
	c.Terminal, c.Color = DetectTerminal()
	out, outErr := os.Stdout.Stat()
	diagnostics, diagnosticsErr := os.Stderr.Stat()
	c.merged = outErr == nil && diagnosticsErr == nil && os.SameFile(out, diagnostics)
	go c.writeLoop()
	return c
}

// DetectTerminal reports whether stdout is a capable terminal, and whether it wants colour.
func DetectTerminal() (terminal, color bool) {
	terminal = term.IsTerminal(int(stdout)) && os.Getenv("TERM") != "dumb"
	return terminal, terminal && os.Getenv("NO_COLOR") == ""
}

func (c *Console) open() *section {
	s := &section{console: c}
	c.sections = append(c.sections, s)
	return s
}

// Warn prints a line on stderr, after the output of the files that were added so far.
func (c *Console) Warn(line string) {
	s := c.open()
	write(s, stderr, line+"\n")
	s.close()
}

// SetLive replaces the line that a terminal shows below the output, from the next Flush.
func (c *Console) SetLive(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live = text
}

// Flush starts printing all that is next in order.
func (c *Console) Flush() { c.flush(nil) }

// Drained is Flush, and returns a channel that closes once that output is written or lost.
func (c *Console) Drained() <-chan struct{} {
	done := make(chan struct{})
	c.flush(done)
	return done
}

func (c *Console) flush(waiter chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.sections) > 0 {
		head := c.sections[0]
		head.seal()
		c.queue, head.chunks = append(c.queue, head.chunks...), nil
		if !head.closed {
			break
		}
		c.sections = c.sections[1:]
	}
	if waiter != nil {
		c.waiters = append(c.waiters, waiter)
	}
	if len(c.queue) > 0 || waiter != nil || c.Terminal {
		select {
		case c.wake <- struct{}{}:
		default:
		}
	}
}

// Broken is closed once stdout takes no more.
func (c *Console) Broken() <-chan struct{} { return c.broken }

// Err says why stdout takes no more, or is nil.
func (c *Console) Err() error {
	select {
	case <-c.broken:
		return c.err
	default:
		return nil
	}
}

// Probe notices a reader that went away while there was nothing to print.
func (c *Console) Probe() {
	fds := []unix.PollFd{{Fd: int32(stdout)}}
	if n, _ := unix.Poll(fds, 0); n > 0 && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		c.fail(unix.EPIPE)
	}
}

func (c *Console) fail(err error) {
	c.breakOnce.Do(func() {
		c.err = err
		close(c.broken)
	})
}

func (c *Console) writeLoop() {
	for range c.wake {
		c.mu.Lock()
		queue, live, waiters := c.queue, c.live, c.waiters
		c.queue, c.waiters = nil, nil
		c.mu.Unlock()
		if len(queue) > 0 || live != c.shown {
			c.eraseLive()
			for i := range queue {
				c.print(queue[i])
				queue[i] = chunk{}
			}
			c.drawLive(live)
			c.writePending()
		}
		for _, done := range waiters {
			close(done)
		}
	}
}

func (c *Console) print(waiting chunk) {
	data, err := c.spool.take(waiting)
	if err != nil {
		c.fail(err)
		return
	}
	for len(data) > 0 {
		stream, text, rest := firstRecord(data)
		c.buffer(stream, text)
		if stream == stdout {
			c.midLine = text[len(text)-1] != '\n'
		}
		data = rest
	}
}

// eraseLive uses no escape sequence, so that NO_COLOR output has none at all.
func (c *Console) eraseLive() {
	if c.shown != "" {
		_, width := fitTerminal(c.shown)
		c.buffer(stdout, []byte("\r"+strings.Repeat(" ", width)+"\r"))
		c.shown = ""
	}
}

func (c *Console) drawLive(live string) {
	if live != "" && !c.midLine {
		text, _ := fitTerminal(live)
		c.buffer(stdout, []byte(text))
		c.shown = live
	}
}

// fitTerminal cuts text so that it cannot wrap, taking every rune past Latin to be wide.
func fitTerminal(text string) (fitted string, width int) {
	columns, _, err := term.GetSize(int(stdout))
	if err != nil || columns == 0 {
		columns = 80
	}
	for i, r := range text {
		if width+2 >= columns {
			return text[:i], width
		}
		if width++; r >= 0x1100 {
			width++
		}
	}
	return text, width
}

func (c *Console) buffer(stream byte, text []byte) {
	if stream != c.stream || len(c.pending) >= chunkSize {
		c.writePending()
	}
	c.stream, c.pending = stream, append(c.pending, text...)
}

// writePending bypasses os.File, which would die of SIGPIPE before the workers are
// cleaned up, and gives up on a pipe that another process made non-blocking.
func (c *Console) writePending() {
	for rest := c.pending; len(rest) > 0; {
		n, err := unix.Write(int(c.stream), rest)
		switch {
		case err == nil:
			rest = rest[n:]
		case errors.Is(err, unix.EAGAIN):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(c.stream), Events: unix.POLLOUT}}, -1)
		case !errors.Is(err, unix.EINTR):
			if c.stream == stdout {
				c.fail(err)
			}
			rest = nil
		}
	}
	c.pending = c.pending[:0]
}
