package net

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const keepAliveIdle = unix.TCP_KEEPALIVE

// pollBriefly rounds down to milliseconds, which is all that macOS has.
func pollBriefly(fds []unix.PollFd, limit time.Duration) (int, error) {
	return unix.Poll(fds, int(limit.Milliseconds()))
}

func newDescriptor(family int) (int, error) {
	return prepared(func() (int, error) { return unix.Socket(family, unix.SOCK_STREAM, 0) })
}

func acceptDescriptor(listener int) (fd int, from unix.Sockaddr, err error) {
	fd, err = prepared(func() (fd int, err error) {
		fd, from, err = unix.Accept(listener)
		return fd, err
	})
	return fd, from, err
}

// prepared keeps a child from starting before the descriptor is marked close-on-exec.
func prepared(open func() (int, error)) (int, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := open()
	if err != nil {
		return -1, err
	}
	unix.CloseOnExec(fd)
	return fd, unix.SetNonblock(fd, true)
}
