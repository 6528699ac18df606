package v8host

// #include "bridge.h"
import "C"

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"avril/pkg/op"
)

// Kind is how a script is compiled.
type Kind int

// An ES module, a function of CommonJS's five parameters, or a function of a builtin's three.
const (
	Module   Kind = C.AVRIL_MODULE
	CommonJS Kind = C.AVRIL_COMMONJS
	Builtin  Kind = C.AVRIL_BUILTIN
)

// Script is something to compile. The caller chooses each ID, counting from 0.
type Script struct {
	ID         int
	Kind       Kind
	Name, Code string
	// Cache, if any, must have been made from the same Code: V8 does not check.
	Cache []byte
	// Eager compiles every function now, not on its first call, which would parse it a second time.
	Eager bool
	// ListRequests asks for a module's imports. It goes with no Cache.
	ListRequests bool
}

// Request is a static import.
type Request struct {
	Specifier, Type string
	Line, Column    int
}

// Compile compiles s, or returns an *op.Error whose Frames place the fault.
func (i *Isolate) Compile(s Script) (requests []Request, usedCache bool, err error) {
	name, nameSize := cString(s.Name)
	code, codeSize := cString(s.Code)
	cache, cacheSize := cBytes(s.Cache)
	ascii := isASCII(s.Code)
	if ascii && code != nil {
		i.sources.Pin(code) // V8 reads ASCII in place
	}
	list := s.ListRequests && s.Kind == Module
	reply := C.avril_compile(i.host, C.int(s.ID), C.int(s.Kind), name, nameSize, code, codeSize, flag(ascii), cache, cacheSize, flag(s.Eager), flag(list))
	if reply.status == C.AVRIL_THREW {
		var parts []string
		if err := op.Decode(replyBytes(reply), &parts); err != nil {
			return nil, false, err
		}
		kind, message, _ := strings.Cut(strings.TrimPrefix(parts[0], "Uncaught "), ": ")
		return nil, false, &op.Error{Name: kind, Message: message, Frames: parts[1]}
	}
	if !list {
		err = read(reply, &usedCache)
		return nil, usedCache, err
	}
	var flat []any
	err = read(reply, &flat)
	for r := range slices.Chunk(flat, 4) {
		requests = append(requests, Request{r[0].(string), r[1].(string), int(r[2].(float64)), int(r[3].(float64))})
	}
	return requests, false, err
}

func flag(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

func isASCII(s string) bool {
	var bits uint64
	b := unsafe.Slice(unsafe.StringData(s), len(s))
	for ; len(b) >= 8; b = b[8:] {
		bits |= binary.NativeEndian.Uint64(b)
	}
	for _, c := range b {
		bits |= uint64(c)
	}
	return bits&0x8080808080808080 == 0
}

// Synthetic makes a module whose value is what a builtin script's function returns for arg,
// called when the module is evaluated. "default" exports the value, and other names its members.
func (i *Isolate) Synthetic(id int, name string, exports []string, script, function string, arg any) error {
	i.out.Reset()
	i.out.Value(reflect.ValueOf([]any{name, exports, script, function, arg}))
	encoded, size := cBytes(i.out.Bytes())
	return read(C.avril_synthetic(i.host, C.int(id), encoded, size), nil)
}

// Link gives a module the ids of its imports, in the order of its requests.
func (i *Isolate) Link(id int, imports []int32) {
	C.avril_link(i.host, C.int(id), (*C.int32_t)(unsafe.SliceData(imports)), C.size_t(len(imports)))
}

// Instantiate binds a linked graph's imports ahead of its evaluation, which reports any fault.
func (i *Isolate) Instantiate(id int) { C.avril_instantiate(i.host, C.int(id)) }

// CodeCache holds the functions of a script that have been compiled so far.
func (i *Isolate) CodeCache(id int) []byte {
	return bytes.Clone(replyBytes(C.avril_code_cache(i.host, C.int(id))))
}
