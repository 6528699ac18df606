package net

import (
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// socket is a connection or a listener, used on the isolate's own thread without blocking. Goroutines
// only wait, since each hop between them and the isolate costs more than the system call.
type socket struct {
	local, remote Endpoint
	listening     bool
	// backlog is what the last send could not write. It belongs to the isolate's thread.
	backlog []byte

	mu sync.Mutex
	// fd is -1 once closed.
	fd int
	// file owns fd from the first wait on. Until then Go's poller does not wake for this socket.
	file *os.File
}

func (s *socket) String() string {
	if s.listening {
		return "server listening on " + s.local.String()
	}
	return "socket " + s.local.String() + " to " + s.remote.String()
}

func (s *socket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	fd := s.fd
	s.fd = -1
	if s.listening && strings.HasPrefix(s.local.Address, "/") {
		_ = os.Remove(s.local.Address) // the guest may have been first
	}
	if s.file != nil {
		return s.file.Close()
	}
	return unix.Close(fd)
}

func (s *socket) open(h *op.Host) Opened { return Opened{h.Add(s), s.local, s.remote} }

// detach takes the descriptor from one of Go's connections or listeners, which it closes.
func (s *socket) detach(h *op.Host, from io.Closer) (Opened, error) {
	defer from.Close() //nolint:errcheck // the copy is what matters
	raw, err := from.(syscall.Conn).SyscallConn()
	if err == nil {
		err = control(raw, func(fd int) (err error) {
			s.fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
			return err
		})
	}
	if err != nil {
		return Opened{}, err
	}
	return s.open(h), nil
}

func control(raw syscall.RawConn, fn func(fd int) error) (err error) {
	if closed := raw.Control(func(fd uintptr) { err = fn(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// use calls fn with a socket that cannot be closed meanwhile.
func use(h *op.Host, handle op.Handle, fn func(s *socket) error) error {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fd < 0 {
		return net.ErrClosed
	}
	return fn(s)
}

// pollable is only for a caller of use.
func (s *socket) pollable() *os.File {
	if s.file == nil {
		s.file = os.NewFile(uintptr(s.fd), "socket")
	}
	return s.file
}

func poll(fd int, events int16, milliseconds int) (bool, error) {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, milliseconds)
	return ready > 0, err
}

// readable waits until receive or accept has something to say.
func readable(h *op.Host, handle op.Handle) error {
	var raw syscall.RawConn
	err := use(h, handle, func(s *socket) (err error) {
		raw, err = s.pollable().SyscallConn()
		return err
	})
	if err != nil {
		return err
	}
	return raw.Read(func(fd uintptr) bool {
		ready, err := poll(int(fd), unix.POLLIN, 0) // a peek would consume a pending ECONNRESET
		return ready || err != nil
	})
}

// ready gives those of the sockets that have something to say, blocking the isolate briefly if none has.
func ready(h *op.Host, handles []op.Handle, microseconds int) ([]op.Handle, error) {
	fds := make([]unix.PollFd, len(handles))
	for i, handle := range handles {
		if err := use(h, handle, func(s *socket) error {
			fds[i] = unix.PollFd{Fd: int32(s.fd), Events: unix.POLLIN}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	_, _ = pollBriefly(fds, time.Duration(microseconds)*time.Microsecond) // after a failure, readable takes over
	found := handles[:0]
	for i, fd := range fds {
		if fd.Revents != 0 {
			found = append(found, handles[i])
		}
	}
	return found, nil
}

// receive reads into buffer. It returns the count, 0 at the end, or -1 if nothing has arrived.
func receive(h *op.Host, handle op.Handle, buffer []byte) (n int, err error) {
	err = use(h, handle, func(s *socket) (err error) {
		n, err = unix.Read(s.fd, buffer)
		return err
	})
	if errors.Is(err, unix.EAGAIN) {
		return -1, nil
	}
	return n, failure("read", err)
}

// maxVectors is the most chunks that one writev takes.
const maxVectors = 1024

// send returns the size of the chunks, negated if some of it is left for drain, which must come next.
func send(h *op.Host, handle op.Handle, chunks [][]byte) (size int, err error) {
	if len(chunks) > maxVectors {
		chunks = [][]byte{slices.Concat(chunks...)}
	}
	err = use(h, handle, func(s *socket) error {
		written, err := unix.Writev(s.fd, chunks)
		if err != nil && !errors.Is(err, unix.EAGAIN) {
			return err
		}
		for _, chunk := range chunks {
			s.backlog = append(s.backlog, chunk[min(max(written-size, 0), len(chunk)):]...)
			size += len(chunk)
		}
		if len(s.backlog) > 0 {
			size = -size
		}
		return nil
	})
	return size, failure("write", err)
}

func drain(h *op.Host, handle op.Handle) (write func() error, err error) {
	err = use(h, handle, func(s *socket) error {
		file, rest := s.pollable(), s.backlog
		s.backlog = nil
		write = func() error {
			_, err := file.Write(rest)
			return failure("write", err)
		}
		return nil
	})
	return write, err
}

func shutdown(h *op.Host, handle op.Handle) error {
	err := use(h, handle, func(s *socket) error { return unix.Shutdown(s.fd, unix.SHUT_WR) })
	if errors.Is(err, unix.ENOTCONN) {
		return nil // the peer has reset, which the next read reports
	}
	return failure("shutdown", err)
}

// release closes any resource of this group. With reset, a TCP peer gets an RST. As in Node, nothing is reported.
func release(h *op.Host, handle op.Handle, reset bool) {
	if reset {
		_ = use(h, handle, func(s *socket) error {
			return unix.SetsockoptLinger(s.fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1})
		})
	}
	_ = h.Release(handle)
}

// setOption ignores failure, as Node does: a Unix socket, or one that has been reset, has no use for these.
func setOption(h *op.Host, handle op.Handle, level, name, value int) {
	_ = use(h, handle, func(s *socket) error { return unix.SetsockoptInt(s.fd, level, name, value) })
}

func flag(on bool) int {
	if on {
		return 1
	}
	return 0
}

// mute makes readable sleep through small arrivals, or not. It still wakes at the end or on an error.
func mute(h *op.Host, handle op.Handle, muted bool) {
	setOption(h, handle, unix.SOL_SOCKET, unix.SO_RCVLOWAT, max(1, flag(muted)<<14))
}

func setKeepAlive(h *op.Host, handle op.Handle, enable bool, idleSeconds int) {
	setOption(h, handle, unix.SOL_SOCKET, unix.SO_KEEPALIVE, flag(enable))
	if idleSeconds > 0 {
		setOption(h, handle, unix.IPPROTO_TCP, keepAliveIdle, idleSeconds)
	}
}

func setNoDelay(h *op.Host, handle op.Handle, enable bool) {
	setOption(h, handle, unix.IPPROTO_TCP, unix.TCP_NODELAY, flag(enable))
}
