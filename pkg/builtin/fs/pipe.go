package fs

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// PipeCapacity is the most bytes that a pipe holds.
const PipeCapacity = 64 << 10

// NewPipe takes over one end of a pipe or socket pair. The name completes "waiting for …".
func NewPipe(fd int, name string) *File {
	_ = unix.SetNonblock(fd, true) // if it fails, a wait costs a thread
	return &File{File: os.NewFile(uintptr(fd), name), blocks: true}
}

func hasInput(fd int, wait time.Duration) bool {
	ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(wait.Milliseconds()))
	return ready > 0
}

// readable waits until readReady has something to say. It takes nothing, so the guest
// can read all that a child wrote before it hears of the child's exit.
func readable(h *op.Host, fd op.Handle) error {
	file, err := fileOf(h, fd)
	if err != nil {
		return failed(err, "read")
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Read(func(own uintptr) bool {
		// Standard input is shared with other programs, so it stays blocking, and Go's poller will not have it.
		for fd == 0 && h.Ctx.Err() == nil {
			if hasInput(int(own), time.Second) {
				return true
			}
		}
		return hasInput(int(own), 0)
	})
}

// readReady returns 0 at the end, and -1 if it would have to wait.
func readReady(h *op.Host, fd op.Handle, into []byte) (int, error) {
	n := -1
	err := onFile(h, "read", fd, func(_ *File, fd int) (err error) {
		if hasInput(fd, 0) {
			n, err = unix.Read(fd, into)
		}
		// A socket pair reports a reset when the other side ends with input unread.
		if errors.Is(err, unix.ECONNRESET) {
			n, err = 0, nil
		}
		return unlessBusy(err)
	})
	return n, err
}

// writeReady writes what a pipe takes without waiting.
func writeReady(h *op.Host, fd op.Handle, data []byte) (int, error) {
	var n int
	err := onFile(h, "write", fd, func(_ *File, fd int) (err error) {
		n, err = unix.Write(fd, data)
		return unlessBusy(err)
	})
	return max(n, 0), err
}

func unlessBusy(err error) error {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return nil
	}
	return err
}

// closeWrite ends our half of a socket pair.
func closeWrite(h *op.Host, fd op.Handle) error {
	return onFile(h, "shutdown", fd, func(_ *File, fd int) error { return unix.Shutdown(fd, unix.SHUT_WR) })
}
