package v8host

// #include "bridge.h"
import "C"

import (
	"errors"
	"reflect"
	"runtime"
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"unsafe"

	"avril/pkg/op"
)

// ErrTerminated says that Terminate stopped the call.
var ErrTerminated = errors.New("the isolate was terminated")

// Delegate is what the guest calls. Both methods run on the isolate's thread.
type Delegate interface {
	// Op runs the op with this number on encoded arguments.
	Op(id int, args []byte) (reflect.Value, error)
	// OutOfMemory must terminate the isolate, and may not call into it.
	OutOfMemory()
}

// Isolate is one V8 isolate with one context. It is for one goroutine at a
// time, except for Terminate, Sample and RequestPause.
type Isolate struct {
	v8       *v8goIsolate
	host     *C.avril_isolate
	handle   cgo.Handle
	delegate Delegate
	out      op.Encoder
	sources  runtime.Pinner
	// stopped outlasts V8's own termination, which is lost when no thread is inside.
	stopped atomic.Bool
	// life keeps other goroutines out of a disposed isolate.
	life    sync.Mutex
	frames  []Frame
	samples chan Sample
	onPause atomic.Pointer[func(Pause)]
}

// New makes an isolate. Boot comes next.
func New(delegate Delegate) *Isolate {
	started.Do(start)
	i := &Isolate{v8: newV8goIsolate(), delegate: delegate, samples: make(chan Sample, 1)}
	i.handle = cgo.NewHandle(i)
	// v8go does not export the v8::Isolate*, which is its struct's first field in both pinned versions.
	i.host = C.avril_attach(*(*unsafe.Pointer)(unsafe.Pointer(i.v8)), C.uintptr_t(i.handle))
	return i
}

// Boot runs the core, which was compiled as the builtin with this id.
func (i *Isolate) Boot(id int) error { return read(C.avril_boot(i.host, C.int(id)), nil) }

// Call runs one of the core's exports. Its result is decoded into what result points at, unless that is nil.
func (i *Isolate) Call(name string, result any, args ...any) error {
	if i.stopped.Load() {
		return ErrTerminated
	}
	i.out.Reset()
	for _, arg := range args {
		value, isValue := arg.(reflect.Value)
		if !isValue {
			value = reflect.ValueOf(arg)
		}
		i.out.Value(value)
	}
	cName, nameSize := cString(name)
	encoded, size := cBytes(i.out.Bytes())
	err := read(C.avril_call(i.host, cName, nameSize, encoded, size), result)
	if i.stopped.Load() {
		return ErrTerminated
	}
	return err
}

func replyBytes(reply C.avril_reply) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(reply.data)), reply.size)
}

func read(reply C.avril_reply, result any) error {
	switch {
	case reply.status == C.AVRIL_TERMINATED:
		return ErrTerminated
	case reply.status == C.AVRIL_THREW:
		var stack string
		if err := op.Decode(replyBytes(reply), &stack); err != nil {
			return err
		}
		return errors.New(stack)
	case result == nil:
		return nil
	}
	return op.Decode(replyBytes(reply), result)
}

func isolateOf(handle C.uintptr_t) *Isolate { return cgo.Handle(handle).Value().(*Isolate) }

// avrilOp returns an address in i.out, which stays put until the next op or call.
//
//export avrilOp
func avrilOp(handle C.uintptr_t, id C.int, args *C.char, size C.size_t) (C.uintptr_t, C.size_t, C.int) {
	i := isolateOf(handle)
	if i.stopped.Load() {
		return 0, 0, C.AVRIL_TERMINATED
	}
	status := C.int(C.AVRIL_OK)
	result, err := i.delegate.Op(int(id), unsafe.Slice((*byte)(unsafe.Pointer(args)), size))
	if i.stopped.Load() {
		return 0, 0, C.AVRIL_TERMINATED
	}
	if err != nil {
		result, status = reflect.ValueOf(op.Exception(err)), C.AVRIL_THREW
	}
	i.out.Reset()
	i.out.Value(result)
	data, length := cBytes(i.out.Bytes())
	return C.uintptr_t(uintptr(unsafe.Pointer(data))), length, status
}

//export avrilOutOfMemory
func avrilOutOfMemory(handle C.uintptr_t) { isolateOf(handle).delegate.OutOfMemory() }

// Terminate stops the guest for good: its ops and later calls end too. V8 can
// drop a request, so repeat it until the running call has returned.
func (i *Isolate) Terminate() {
	i.stopped.Store(true)
	i.ifAlive(i.v8.TerminateExecution)
}

func (i *Isolate) ifAlive(do func()) {
	i.life.Lock()
	defer i.life.Unlock()
	if i.host != nil {
		do()
	}
}

// Terminated reports whether Terminate was called.
func (i *Isolate) Terminated() bool { return i.stopped.Load() }

// Memory is the size of the heap and the buffers, in bytes.
func (i *Isolate) Memory() int { return int(C.avril_memory(i.host)) }

// RedetectTimeZone sets the default time zone of this isolate, and of those that have yet to use one, from TZ.
func (i *Isolate) RedetectTimeZone() { C.avril_redetect_time_zone(i.host) }

// Dispose frees the isolate.
func (i *Isolate) Dispose() {
	i.life.Lock()
	host := i.host
	i.host = nil
	i.life.Unlock()
	C.avril_detach(host)
	i.v8.Dispose()
	C.avril_free(host)
	i.sources.Unpin()
	i.handle.Delete()
}
