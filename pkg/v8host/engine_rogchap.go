//go:build rogchap

package v8host

// #cgo CXXFLAGS: -I${SRCDIR}/../../third_party/v8/rogchap
import "C"

import (
	_ "unsafe" // for go:linkname

	"rogchap.com/v8go"
)

type v8goIsolate = v8go.Isolate

// A protection key is usable only on threads started after it is made, and Go's are older.
const engineFlags = "--no-wasm-memory-protection-keys"

func newV8goIsolate() *v8goIsolate { return v8go.NewIsolate() }
func setFlags(flags string)        { v8go.SetFlags(flags) }
func v8goVersion() string          { return v8go.Version() }

// initV8 is what v8go does before its first isolate, which would miss our allocator.
//
//go:linkname initV8 rogchap.com/v8go.initializeIfNecessary
func initV8()
