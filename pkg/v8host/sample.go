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

// Sample is what a running guest was doing at one moment.
type Sample struct {
	// Frames has the innermost first.
	Frames []Frame
	// Owner is the id of the test engine's node that started the running code, or 0.
	Owner int
	// MicrotasksRan says that the microtask queue has moved since the first sample.
	MicrotasksRan bool
}

// Sample interrupts the running guest. It returns false if V8
// does not answer in time, as in one long native operation.
func (i *Isolate) Sample(patience time.Duration) (Sample, bool) {
	i.ifAlive(func() { C.avril_request_sample(i.host) })
	select {
	case sample := <-i.samples:
		return sample, true
	case <-time.After(patience):
		return Sample{}, false
	}
}

//export avrilFrame
func avrilFrame(handle C.uintptr_t, function, script *C.char, line, column, wasm C.int) {
	i := isolateOf(handle)
	i.frames = append(i.frames, Frame{C.GoString(function), C.GoString(script), int(line), int(column), wasm != 0})
}

//export avrilSampled
func avrilSampled(handle C.uintptr_t, owner, markersRun C.int) {
	i := isolateOf(handle)
	select {
	case i.samples <- Sample{i.frames, int(owner), markersRun > 0}:
	default: // nobody is waiting any more
	}
	i.frames = nil
}
