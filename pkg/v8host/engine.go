// Package v8host is the only package that knows V8. v8go creates, terminates and
// disposes of isolates; a C++ companion adds modules, ops, rejections and interrupts.
package v8host

/*
#cgo CXXFLAGS: -std=c++20 -fno-rtti -DV8_COMPRESS_POINTERS -DV8_31BIT_SMIS_ON_64BIT_ARCH -DV8_ENABLE_SANDBOX
#include "bridge.h"
*/
import "C"

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// Version is V8's.
func Version() string { return strings.TrimSuffix(v8goVersion(), "-v8go") }

var maxHeapMB int

// Configure sets up the process, once, before any isolate. globals are defined in each isolate,
// to be loaded when first read. It returns all that a code cache depends on.
func Configure(heapMB int, globals []string) (cacheKey string) {
	maxHeapMB = heapMB
	flags := fmt.Sprintf("%s --no-freeze-flags-after-init --max-old-space-size=%d --stack-size=%d", engineFlags, heapMB, stackKB())
	setFlags(flags)
	names := strings.Join(globals, "\x00") + "\x00"
	C.avril_set_globals(cString(names))
	C.avril_before_init()
	go started.Do(start) // while the caller sets up its loader
	return Version() + " " + flags
}

var flagsChanged atomic.Bool

// ChangeFlags sets V8's flags for the whole process, which is then unfit for another file.
func ChangeFlags(flags string) {
	flagsChanged.Store(true)
	setFlags(flags)
}

// FlagsChanged reports whether ChangeFlags was called.
func FlagsChanged() bool { return flagsChanged.Load() }

// stackKB keeps deep recursion a RangeError when `ulimit -s` makes threads' stacks small.
func stackKB() uint64 {
	const v8Default = 984
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) != nil {
		return v8Default
	}
	return min(v8Default, limit.Cur/1024/2)
}

// OutOfMemory is the message for a file that has reached the limit.
func OutOfMemory() string {
	return fmt.Sprintf("out of memory: the heap reached its limit of %d MB (raise it with --max-heap)", maxHeapMB)
}

//export avrilFatalOutOfMemory
func avrilFatalOutOfMemory() { fmt.Fprintln(os.Stderr, "avril-fatal: "+OutOfMemory()) }

var started sync.Once

func start() {
	initV8()
	C.avril_after_init(C.size_t(maxHeapMB) << 20)
}

func cString(s string) (*C.char, C.size_t) {
	return (*C.char)(unsafe.Pointer(unsafe.StringData(s))), C.size_t(len(s))
}

func cBytes(b []byte) (*C.char, C.size_t) {
	return (*C.char)(unsafe.Pointer(unsafe.SliceData(b))), C.size_t(len(b))
}
