package net

import (
	"errors"
	"net"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// socket moves data on the isolate's own thread, without blocking. Goroutines only wait,
// since each hop between them and the isolate costs more than the system call.
type socket struct {
	net.Conn
	raw syscall.RawConn
	// backlog is what the last send could not write. It belongs to the isolate's thread.
	backlog []byte
}

func (s *socket) String() string {
	return "socket " + s.LocalAddr().String() + " to " + s.RemoteAddr().String()
}

func adopt(h *op.Host, conn net.Conn) (Opened, error) {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return Opened{}, errors.Join(err, conn.Close())
	}
	return Opened{h.Add(&socket{Conn: conn, raw: raw}), endpointOf(conn.LocalAddr()), endpointOf(conn.RemoteAddr())}, nil
}

// control calls fn with the descriptor, without the lock that a waiting goroutine holds.
func control(raw syscall.RawConn, fn func(fd int) error) (err error) {
	if closed := raw.Control(func(fd uintptr) { err = fn(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

// readable waits until receive has something to say.
func readable(h *op.Host, handle op.Handle) error {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return err
	}
	return s.raw.Read(func(fd uintptr) bool {
		// A peek would consume a pending ECONNRESET.
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready > 0 || err != nil
	})
}

// receive reads into buffer. It returns the count, 0 at the end, or -1 if nothing has arrived.
func receive(h *op.Host, handle op.Handle, buffer []byte) (n int, err error) {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return 0, err
	}
	err = control(s.raw, func(fd int) (err error) {
		n, err = unix.Read(fd, buffer)
		return err
	})
	if err == unix.EAGAIN {
		return -1, nil
	}
	return n, failure("read", err)
}

// maxVectors is the most chunks that one writev takes.
const maxVectors = 1024

// send returns the size of the chunks, negated if some of it is left for drain, which must come next.
func send(h *op.Host, handle op.Handle, chunks [][]byte) (int, error) {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return 0, err
	}
	if len(chunks) > maxVectors {
		chunks = [][]byte{slices.Concat(chunks...)}
	}
	var written, size int
	err = control(s.raw, func(fd int) (err error) {
		written, err = unix.Writev(fd, chunks)
		return err
	})
	if err != nil && err != unix.EAGAIN {
		return 0, failure("write", err)
	}
	for _, chunk := range chunks {
		s.backlog = append(s.backlog, chunk[min(max(written-size, 0), len(chunk)):]...)
		size += len(chunk)
	}
	if len(s.backlog) > 0 {
		return -size, nil
	}
	return size, nil
}

func drain(h *op.Host, handle op.Handle) (func() error, error) {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return nil, err
	}
	rest := s.backlog
	s.backlog = nil
	return func() error {
		_, err := s.Write(rest)
		return failure("write", err)
	}, nil
}

func shutdown(h *op.Host, handle op.Handle) error {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return err
	}
	err = control(s.raw, func(fd int) error { return unix.Shutdown(fd, unix.SHUT_WR) })
	if err == unix.ENOTCONN {
		return nil // the peer has reset, which the next read reports
	}
	return failure("shutdown", err)
}

// mute makes readable sleep through small arrivals, or not. It still wakes at the end or on an error.
func mute(h *op.Host, handle op.Handle, muted bool) error {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return err
	}
	threshold := 1
	if muted {
		threshold = 16 << 10
	}
	return control(s.raw, func(fd int) error { return unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVLOWAT, threshold) })
}

func setKeepAlive(h *op.Host, handle op.Handle, enable bool, idleSeconds int) {
	if tcp := tcpOf(h, handle); tcp != nil {
		idle := time.Duration(idleSeconds) * time.Second
		if idle <= 0 {
			idle = -1
		}
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: enable, Idle: idle, Interval: -1, Count: -1}) // as in Node
	}
}

func setNoDelay(h *op.Host, handle op.Handle, enable bool) {
	if tcp := tcpOf(h, handle); tcp != nil {
		_ = tcp.SetNoDelay(enable) // as in Node
	}
}

func tcpOf(h *op.Host, handle op.Handle) *net.TCPConn {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return nil
	}
	tcp, _ := s.Conn.(*net.TCPConn)
	return tcp
}
