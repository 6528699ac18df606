package process

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/builtin/fs"
	"avril/pkg/op"
	"avril/pkg/options"
)

// Version is avril's own, for process.versions.
var Version string

// launch is how `avril run` was started.
type launch struct {
	options.Program
	channel       op.Handle
	serialization string
}

// lastInherited bounds the search for descriptors that the parent passed.
const lastInherited = 15

// Launch gives a program its command line, and the descriptors beyond stderr that its parent
// passed, under their own numbers. Call it before the host has any other resource.
func Launch(h *op.Host, p options.Program) {
	l := op.State[launch](h)
	l.Program = p
	take := func(name string) string {
		value, _ := h.Env.Get(name)
		h.Env.Delete(name)
		return value
	}
	channel, _ := strconv.Atoi(take("NODE_CHANNEL_FD"))
	l.serialization = take("NODE_CHANNEL_SERIALIZATION_MODE")
	for fd := 3; fd <= max(lastInherited, min(channel, 1024)); fd++ {
		// All that this process opened itself is closed on exec.
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if err != nil || flags&unix.FD_CLOEXEC != 0 {
			h.Remove(h.Add((*os.File)(nil))) // uses the number up
			continue
		}
		syscall.CloseOnExec(fd)
		if fd == channel {
			l.channel = h.Add(fs.NewPipe(fd, "a message from the parent"))
		} else {
			h.Add(fs.Inherit(fd))
		}
	}
}
