package op

import (
	"context"
	"io"
	"reflect"
	"sync"
	"sync/atomic"

	"avril/pkg/capability"
)

// Host is one isolate's share of the outside world. Every op receives it, on any goroutine.
type Host struct {
	// Ctx ends when the file does, however it ends. Whatever blocks must honour it.
	Ctx  context.Context
	Caps *capability.Set
	Env  *Env
	// Entry is the path or URL of the file, and Args its arguments.
	Entry string
	Args  []string
	// Testing is false under `avril run`, where the process's own stdin and signals belong to the guest.
	Testing bool
	// Color says that output reaches a terminal that wants colour.
	Color bool
	// CPUs is how many the process may use, which GOMAXPROCS overstates.
	CPUs int
	// LogDir is the file's folder under --log-dir, or empty.
	LogDir string
	// Write sends guest output, in order with the test events; fd is 1 or 2. It does not keep data.
	Write func(fd int, data []byte) error
	// Block tells the watchdog that a sync op waits on something alive, such as
	// `child "git status"`. The op gives up when ctx ends, and always calls done.
	Block func(what string) (ctx context.Context, done func())
	// RedetectTimeZone makes V8 read the process's TZ again. It is for sync ops, and for resources as the file ends.
	RedetectTimeZone func()
	// Spawned is set by an op that starts a process, so that stray descendants are hunted down at the end.
	Spawned atomic.Bool

	cwd atomic.Pointer[string]

	mu        sync.Mutex
	resources map[Handle]io.Closer
	last      Handle
	closed    bool
	state     map[reflect.Type]any
}

// Handle names an open resource to the guest. It is never 0 and never reused.
type Handle int32

// Cwd is the file's own working directory. The process's never changes.
func (h *Host) Cwd() string { return *h.cwd.Load() }

// SetCwd changes Cwd to an absolute path.
func (h *Host) SetCwd(dir string) { h.cwd.Store(&dir) }

// Abs puts Cwd before a relative path. It does not clean, as `..` after a symlink is the kernel's to resolve.
func (h *Host) Abs(path string) string {
	if path == "" || path[0] == '/' {
		return path
	}
	return h.Cwd() + "/" + path
}

// Add keeps a resource until Remove or the end of the file, which closes it.
// Handles start at 3, so that they can serve as file descriptors.
func (h *Host) Add(resource io.Closer) Handle {
	h.mu.Lock()
	h.last = max(h.last, 2) + 1
	handle, closed := h.last, h.closed
	if !closed {
		if h.resources == nil {
			h.resources = map[Handle]io.Closer{}
		}
		h.resources[handle] = resource
	}
	h.mu.Unlock()
	if closed {
		_ = resource.Close() // its file ended while it was being opened
	}
	return handle
}

// Remove hands a resource back unclosed, or returns nil.
func (h *Host) Remove(handle Handle) io.Closer {
	h.mu.Lock()
	defer h.mu.Unlock()
	resource := h.resources[handle]
	delete(h.resources, handle)
	return resource
}

// Release removes a resource and closes it, if it is still open.
func (h *Host) Release(handle Handle) error {
	if resource := h.Remove(handle); resource != nil {
		return resource.Close()
	}
	return nil
}

// Get finds an open resource of type T.
func Get[T any](h *Host, handle Handle) (T, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	resource, ok := h.resources[handle].(T)
	if !ok {
		return resource, &Error{Code: "EBADF", Message: "EBADF: bad file descriptor"}
	}
	return resource, nil
}

// State is the file's one T, zero at first. It is closed with the file if it is an io.Closer.
func State[T any](h *Host) *T {
	h.mu.Lock()
	known, ok := h.state[reflect.TypeFor[T]()]
	if !ok {
		if h.state == nil {
			h.state = map[reflect.Type]any{}
		}
		known = new(T)
		h.state[reflect.TypeFor[T]()] = known
	}
	h.mu.Unlock()
	if closer, closes := known.(io.Closer); closes && !ok {
		h.Add(closer)
	}
	return known.(*T)
}

// Close closes what the file left open.
func (h *Host) Close() {
	h.mu.Lock()
	left := h.resources
	h.resources, h.closed = nil, true
	h.mu.Unlock()
	for _, resource := range left {
		_ = resource.Close() // nobody is left to tell
	}
}
