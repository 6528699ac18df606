package v8host

// #include "bridge.h"
import "C"

import (
	"cmp"
	"fmt"
	"time"
)

// Frame is a place in the code that V8 runs, before any source map.
type Frame struct {
	Function, Script string
	Line, Column     int
	Wasm             bool
}

// String is the frame as a line of error.stack.
func (f Frame) String() string {
	place := fmt.Sprintf("%s:%d:%d", cmp.Or(f.Script, "<anonymous>"), f.Line, f.Column)
	if f.Function == "" {
		return "    at " + place
	}
	return fmt.Sprintf("    at %s (%s)", f.Function, place)
}

// Sample interrupts the running guest and returns its stack, innermost frame first.
// It returns false if V8 does not answer in time, as in one long native operation.
func (i *Isolate) Sample(patience time.Duration) ([]Frame, bool) {
	i.life.Lock()
	if i.host != nil {
		C.avril_request_sample(i.host)
	}
	i.life.Unlock()
	select {
	case frames := <-i.samples:
		return frames, true
	case <-time.After(patience):
		return nil, false
	}
}

//export avrilFrame
func avrilFrame(handle C.uintptr_t, function, script *C.char, line, column, wasm C.int) {
	i := isolateOf(handle)
	i.frames = append(i.frames, Frame{C.GoString(function), C.GoString(script), int(line), int(column), wasm != 0})
}

//export avrilSampled
func avrilSampled(handle C.uintptr_t) {
	i := isolateOf(handle)
	select {
	case i.samples <- i.frames:
	default: // nobody is waiting any more
	}
	i.frames = nil
}
