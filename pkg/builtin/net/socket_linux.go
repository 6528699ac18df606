package net

import (
	"time"

	"golang.org/x/sys/unix"
)

const keepAliveIdle = unix.TCP_KEEPIDLE

func pollBriefly(fds []unix.PollFd, limit time.Duration) (int, error) {
	timeout := unix.NsecToTimespec(int64(limit))
	return unix.Ppoll(fds, &timeout, nil)
}

func newDescriptor(family int) (int, error) {
	return unix.Socket(family, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
}

func acceptDescriptor(listener int) (int, unix.Sockaddr, error) {
	return unix.Accept4(listener, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC)
}
