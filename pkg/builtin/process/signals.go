package process

import (
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// signalLimit is one past the last signal that has a name.
const signalLimit = 32

var catchers [signalLimit]atomic.Int32

// Caught reports whether a guest listens for sig, which then must not end the program.
func Caught(sig syscall.Signal) bool { return sig < signalLimit && catchers[sig].Load() > 0 }

func signalNumbers(*op.Host) map[string]int {
	numbers := map[string]int{"SIGIOT": int(syscall.SIGIOT)}
	for sig := syscall.Signal(1); sig < signalLimit; sig++ {
		numbers[unix.SignalName(sig)] = int(sig)
	}
	return numbers
}

// catcher is a resource, so that the signal has its default effect again once the file ends.
type catcher struct {
	sig      syscall.Signal
	arrivals chan os.Signal
}

func (c *catcher) Close() error {
	signal.Stop(c.arrivals)
	catchers[c.sig].Add(-1)
	close(c.arrivals)
	return nil
}

func catchSignal(h *op.Host, sig syscall.Signal) (op.Handle, error) {
	if sig < 1 || sig >= signalLimit || sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return 0, os.NewSyscallError("sigaction", syscall.EINVAL)
	}
	c := &catcher{sig, make(chan os.Signal, 16)}
	catchers[sig].Add(1)
	signal.Notify(c.arrivals, sig)
	return h.Add(c), nil
}

// nextSignal reports false once the catcher is released.
func nextSignal(h *op.Host, handle op.Handle) bool {
	c, err := op.Get[*catcher](h, handle)
	if err != nil {
		return false
	}
	_, open := <-c.arrivals
	return open
}

func releaseSignal(h *op.Host, handle op.Handle) error {
	if _, err := op.Get[*catcher](h, handle); err != nil {
		return err
	}
	return h.Remove(handle).Close()
}
