// Package child holds the ops under node:child_process, avril:std's run and avril:fixture's servers.
package child

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"syscall"

	"avril/pkg/builtin/fs"
	self "avril/pkg/builtin/process"
	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group.
func Ops() []op.Op {
	run := op.Needs(capability.Run)
	return []op.Op{
		op.Sync("spawn", run, spawn),
		op.Async("wait", op.Held(), wait),
		op.Sync("signalChild", op.Held(), signalChild),
		op.Sync("collectSync", op.Held(), collectSync),
		op.Async("collect", op.Held(), collectAsync),
		op.Sync("kill", run, kill),
	}
}

// process is a child. As a resource, it dies with its file.
type process struct {
	pid      int
	about    string
	detached bool
	// pipes holds our end of each descriptor that the guest asked a pipe for.
	pipes  []op.Handle
	relays []*relay
	// exited is closed once status is set.
	exited chan struct{}
	status syscall.WaitStatus
	// outlives says that another avril is answerable for the process.
	outlives func() bool
}

func (p *process) String() string { return p.about }

func (p *process) Close() error {
	if p.outlives() {
		return nil
	}
	if p.signal(syscall.SIGKILL, p.detached) == nil {
		// What it printed in its last moments may explain a failure.
		p.flush()
	}
	return nil
}

// signal never reaches a stranger that was given the id of a child long gone.
func (p *process) signal(sig syscall.Signal, group bool) error {
	select {
	case <-p.exited:
		return syscall.ESRCH
	default:
	}
	if group {
		return syscall.Kill(-p.pid, sig)
	}
	return syscall.Kill(p.pid, sig)
}

func (p *process) flush() {
	for _, r := range p.relays {
		r.flush()
	}
}

// Exit is how a child ended: with a Code, or else by a Signal.
type Exit struct {
	Code   *int
	Signal int
}

// finish follows the closing of p.exited.
func (p *process) finish(h *op.Host, handle op.Handle) Exit {
	p.flush()
	h.Remove(handle)
	if p.status.Signaled() {
		return Exit{Signal: int(p.status.Signal())}
	}
	return Exit{Code: new(p.status.ExitStatus())}
}

func wait(h *op.Host, handle op.Handle) (Exit, error) {
	p, err := op.Get[*process](h, handle)
	if err != nil {
		return Exit{}, err
	}
	select {
	case <-p.exited:
		return p.finish(h, handle), nil
	case <-h.Ctx.Done():
		return Exit{}, h.Ctx.Err()
	}
}

// signalChild does nothing if the child has ended, which the guest may not have heard yet.
func signalChild(h *op.Host, handle op.Handle, sig syscall.Signal) error {
	p, err := op.Get[*process](h, handle)
	if err != nil {
		return nil
	}
	if err = p.signal(sig, false); errors.Is(err, syscall.ESRCH) {
		return nil
	}
	return os.NewSyscallError("kill", err)
}

// started holds the ids of the children that a file has had.
type started struct{ pids sync.Map }

// kill is kill(2). It sends nothing and reports true if the signal would hit the guest
// itself while it is a test: the worker and the runner are not the guest's to stop.
func kill(h *op.Host, pid int32, sig syscall.Signal) (isSelf bool, err error) {
	target := int(pid)
	if h.Testing && sig != 0 && hitsRun(target) {
		return true, nil
	}
	if _, own := op.State[started](h).pids.Load(max(target, -target)); !own && target != os.Getpid() {
		if denied, ok := errors.AsType[*capability.Denied](h.Caps.CheckRun("", "")); ok {
			denied.Resource = "process " + strconv.Itoa(target)
			return false, denied
		}
	}
	if errno, ok := errors.AsType[syscall.Errno](syscall.Kill(target, sig)); ok {
		return false, briefError(errno, "kill")
	}
	if target == os.Getpid() {
		self.AwaitDeath(sig)
	}
	return false, nil
}

func hitsRun(target int) bool {
	for _, pid := range []int{os.Getpid(), os.Getppid()} {
		if group, _ := syscall.Getpgid(pid); target == pid || target == -group {
			return true
		}
	}
	return target == 0 || target == -1
}

// briefError is Node's other wording of a system error, as in "spawn git ENOENT".
func briefError(errno syscall.Errno, call string) *op.Error {
	e := op.Exception(errno)
	e.Message, e.Props["syscall"] = fmt.Sprintf("%s %s", call, e.Code), call
	return e
}

func pipeOf(h *op.Host, handle op.Handle) *fs.File {
	pipe, _ := op.Get[*fs.File](h, handle)
	return pipe
}
