//go:build !rogchap

package v8host

// #cgo CXXFLAGS: -I${SRCDIR}/../../third_party/v8/tommie
import "C"

import (
	_ "unsafe" // for go:linkname

	"github.com/tommie/v8go"
)

type v8goIsolate = v8go.Isolate

const engineFlags = "--js-explicit-resource-management --js-float16array --js-base-64" +
	// Compiling a small file to machine code would add a fifth to its cost.
	" --no-concurrent-sparkplug --baseline-batch-compilation-threshold=32768" +
	// A page keeps its protection key when pages_linux.cc reuses it, and would fault.
	" --no-memory-protection-keys"

func newV8goIsolate() *v8goIsolate { return v8go.NewIsolate() }
func setFlags(flags string)        { v8go.SetFlags(flags) }
func v8goVersion() string          { return v8go.Version() }

// initV8 is what v8go does before its first isolate, which would miss our allocator.
//
//go:linkname initV8 github.com/tommie/v8go.initializeIfNecessary
func initV8()
