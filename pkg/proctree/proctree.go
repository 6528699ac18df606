// Package proctree makes sure that no process outlives the one that is answerable for it.
package proctree

import (
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"
)

// patience bounds the wait for a process that is stuck in the kernel.
const patience = 3 * time.Second

// inherited lists the children that this process had before Adopt, as after
// `server & exec avril test`. They are someone else's.
var inherited []int

// Adopt makes this process the parent of its orphaned descendants, so that a
// daemon cannot slip away from KillDescendants. Call it before starting any child.
func Adopt() {
	becomeSubreaper()
	inherited = children()
}

var supervised = sync.OnceValue(hasAvrilAbove)

// Supervised reports that this process descends from another avril, which will end whatever it leaves
// behind. A script that a test starts may then leave a daemon running, as it could under Node.
func Supervised() bool { return supervised() }

// KillDescendants kills and reaps every descendant, except the children in spare
// and what is below them. It costs one system call when there is no child.
// Whoever else waits for a killed child may get ECHILD.
func KillDescendants(spare ...int) {
	deadline := time.Now().Add(patience)
	spare = slices.Concat(spare, inherited)
	// Only direct children are signalled, because only their ids cannot be reused
	// meanwhile. Each round's deaths hand us the next generation.
	for time.Now().Before(deadline) {
		doomed := slices.DeleteFunc(children(), func(pid int) bool { return slices.Contains(spare, pid) })
		if len(doomed) == 0 {
			return
		}
		for _, pid := range doomed {
			if !kill(pid) {
				spare = append(spare, pid)
			}
		}
		for _, pid := range doomed {
			for !slices.Contains(spare, pid) && !reaped(pid) && time.Now().Before(deadline) {
				time.Sleep(100 * time.Microsecond)
			}
		}
	}
}

// kill reports whether pid is ours to kill: a setuid program is not.
func kill(pid int) bool {
	// Killing the group that it leads saves rounds, and outruns a chain of forks.
	_ = syscall.Kill(-pid, syscall.SIGKILL)
	return !errors.Is(syscall.Kill(pid, syscall.SIGKILL), syscall.EPERM)
}

func reaped(pid int) bool {
	got, err := syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
	return got == pid || errors.Is(err, syscall.ECHILD)
}
