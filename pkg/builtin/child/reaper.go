package child

import (
	"errors"
	"sync"
	"syscall"
)

// reaper waits for every child of this process, not only those that were started here. Orphaned
// descendants become our children, and as zombies they would still answer kill(pid, 0).
// So nothing else in a process that runs guests may wait for a child.
var reaper struct {
	sync.Mutex
	known   map[int]*process
	running bool
	// births lets the loop tell that a child appeared after the kernel said there was none.
	births int
}

// startReaped holds the lock while forking, so that p is known before its end can be seen.
func startReaped(p *process, path string, argv []string, attr *syscall.ProcAttr) (err error) {
	reaper.Lock()
	defer reaper.Unlock()
	if p.pid, err = syscall.ForkExec(path, argv, attr); err != nil {
		return err
	}
	if reaper.known == nil {
		reaper.known = map[int]*process{}
	}
	reaper.known[p.pid] = p
	if reaper.births++; !reaper.running {
		reaper.running = true
		go reap(reaper.births)
	}
	return nil
}

func reap(births int) {
	for running := true; running; {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		reaper.Lock()
		settle(pid, status)
		if errors.Is(err, syscall.ECHILD) && births == reaper.births {
			// Those that are left were killed and reaped by proctree.
			for pid := range reaper.known {
				settle(pid, syscall.WaitStatus(syscall.SIGKILL))
			}
			running, reaper.running = false, false
		}
		births = reaper.births
		reaper.Unlock()
	}
}

func settle(pid int, status syscall.WaitStatus) {
	if p := reaper.known[pid]; p != nil {
		delete(reaper.known, pid)
		p.status = status
		close(p.exited)
	}
}
