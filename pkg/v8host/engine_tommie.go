//go:build !rogchap

package v8host

// #cgo CXXFLAGS: -I${SRCDIR}/../../third_party/v8/tommie
import "C"

import "github.com/tommie/v8go"

type v8goIsolate = v8go.Isolate

const engineFlags = "--js-explicit-resource-management --js-float16array --js-base-64"

func newV8goIsolate() *v8goIsolate { return v8go.NewIsolate() }
func setFlags(flags string)        { v8go.SetFlags(flags) }
func v8goVersion() string          { return v8go.Version() }
