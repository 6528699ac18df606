package process

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// signalLimit is one past the last signal that has a name.
const signalLimit = 32

func signalNumbers(*op.Host) map[string]int {
	numbers := map[string]int{"SIGIOT": int(syscall.SIGIOT)}
	for sig := syscall.Signal(1); sig < signalLimit; sig++ {
		numbers[unix.SignalName(sig)] = int(sig)
	}
	return numbers
}

// routes sends each signal to one place: the guest's catcher, or else its channel in fatal, if it has one.
var routes struct {
	sync.Mutex
	catchers [signalLimit]*catcher
	fatal    map[os.Signal]chan os.Signal
}

// DieOfSignals makes the signals that end a Node program end this one, after cleanUp, unless the guest listens for them.
func DieOfSignals(cleanUp func()) {
	routes.Lock()
	defer routes.Unlock()
	// As in Node, a write to a closed pipe fails with EPIPE. signal.Ignore would be inherited by children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	routes.fatal = map[os.Signal]chan os.Signal{}
	for _, sig := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGUSR2, syscall.SIGTERM} {
		if signal.Ignored(sig) { // as under nohup
			continue
		}
		arrivals := make(chan os.Signal, 1)
		routes.fatal[sig] = arrivals
		signal.Notify(arrivals, sig)
		go func() {
			<-arrivals
			routes.Lock() // for good: see HoldIfDying
			cleanUp()
			die(sig)
		}()
	}
}

// die lets the parent see the signal where Go's runtime allows it, and otherwise exits as a shell would report it.
func die(sig syscall.Signal) {
	// Process 1 is immune to its own signal, and Go's runtime would then exit with 2.
	if sig != syscall.SIGQUIT && sig != syscall.SIGUSR2 && os.Getpid() != 1 {
		signal.Reset(sig)
		_ = syscall.Kill(os.Getpid(), sig)
		time.Sleep(100 * time.Millisecond) // until the signal arrives
	}
	os.Exit(128 + int(sig))
}

// AwaitDeath follows a signal that the program sent to itself. It returns only if that is not fatal.
func AwaitDeath(sig syscall.Signal) {
	routes.Lock()
	doomed := routes.fatal[sig] != nil && routes.catchers[sig] == nil
	routes.Unlock()
	if doomed {
		select {}
	}
}

// HoldIfDying keeps a program from exiting normally once a signal has begun to end it,
// as it might on seeing its children killed.
func HoldIfDying() {
	routes.Lock()
	defer routes.Unlock()
}

// catcher is a resource, so that the signal has its default effect again once the file ends.
type catcher struct {
	sig      syscall.Signal
	arrivals chan os.Signal
}

func (c *catcher) Close() error {
	routes.Lock()
	defer routes.Unlock()
	routes.catchers[c.sig] = nil
	if fatal := routes.fatal[c.sig]; fatal != nil {
		signal.Notify(fatal, c.sig)
	}
	signal.Stop(c.arrivals)
	close(c.arrivals)
	return nil
}

func catchSignal(h *op.Host, sig syscall.Signal) (op.Handle, error) {
	if sig < 1 || sig >= signalLimit || sig == syscall.SIGKILL || sig == syscall.SIGSTOP {
		return 0, os.NewSyscallError("sigaction", syscall.EINVAL)
	}
	c := &catcher{sig, make(chan os.Signal, 16)}
	routes.Lock()
	routes.catchers[sig] = c
	signal.Notify(c.arrivals, sig)
	signal.Stop(routes.fatal[sig])
	routes.Unlock()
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
