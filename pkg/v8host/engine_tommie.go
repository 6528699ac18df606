//go:build !rogchap

package v8host

// #cgo CXXFLAGS: -I${SRCDIR}/../../third_party/v8/tommie
import "C"

import (
	_ "unsafe" // for go:linkname

	"github.com/tommie/v8go"
)

type v8goIsolate = v8go.Isolate

// The first three switch on language features. The rest keep a small file from being
// compiled to machine code, which would add a fifth to its cost.
const engineFlags = "--js-explicit-resource-management --js-float16array --js-base-64" +
	" --no-concurrent-sparkplug --baseline-batch-compilation-threshold=32768"

func newV8goIsolate() *v8goIsolate { return v8go.NewIsolate() }
func setFlags(flags string)        { v8go.SetFlags(flags) }
func v8goVersion() string          { return v8go.Version() }

// initV8 is what v8go does before its first isolate, which would miss our allocator.
//
//go:linkname initV8 github.com/tommie/v8go.initializeIfNecessary
func initV8()
