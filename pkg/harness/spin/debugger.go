package spin

import (
	"time"

	"avril/pkg/v8host"
)

const (
	// pausePatience allows for enabling the debugger, which reads every script.
	pausePatience = 200 * time.Millisecond
	// returnPatience is how long a function may take and still count as one that returns.
	returnPatience = 60 * time.Millisecond
	stepPatience   = 30 * time.Millisecond
	steppingBudget = 120 * time.Millisecond
)

// depthThatNeverReturns steps out of functions until one does not come back.
// Samples alone cannot tell a loop from a slow helper that it calls again and again.
func (p *Probe) depthThatNeverReturns(depth int) int {
	outermost := 1
	for ours(p.stacks[0][outermost-1]) {
		outermost++
	}
	if depth == outermost {
		return depth
	}
	depths := make(chan int, 256)
	ends := time.Now().Add(pausePatience + steppingBudget)
	p.Guest.Isolate.RequestPause(func(pause v8host.Pause) {
		if len(depths) == cap(depths) {
			return
		}
		depths <- len(pause.CallFrames)
		if len(pause.CallFrames) > outermost && time.Now().Before(ends) {
			_ = p.Guest.Isolate.Inspect("Debugger.stepOut", nil, nil) // no further pause ends the search
		}
	})
	for patience := pausePatience; depth > outermost; patience = returnPatience {
		select {
		case reached := <-depths:
			depth = p.ownDepth(max(outermost, min(depth, reached)))
		case <-time.After(patience):
			return depth
		}
	}
	return depth
}

// maxSteps bounds the walk from wherever a chain was interrupted to its next link.
const maxSteps = 60

// readFrame pauses the guest and returns what read makes of the frame at depth, or false if it does not get there
// in time. A chain is interrupted between its links or as one resumes, and a loop where it jumps back, which
// is outside the scope of its own variables; so both are stepped on. A loop may have no statement to step to.
func readFrame[T any](p *Probe, cause string, depth int, read func(v8host.CallFrame) T) (result T, ok bool) {
	type reading struct {
		value T
		last  bool
	}
	readings, steps := make(chan reading, 2), 0
	isChain := cause == microtaskChain || cause == tickChain
	function := p.stacks[0][depth-1].Function
	step := func(method string) {
		if steps++; steps < maxSteps {
			_ = p.Guest.Isolate.Inspect(method, nil, nil) // a failure shows as no reading
		}
	}
	p.Guest.Isolate.RequestPause(func(pause v8host.Pause) {
		at := len(pause.CallFrames) - depth
		if isChain && (steps == 0 || at != 0 || pause.CallFrames[0].FunctionName != function) {
			step("Debugger.stepInto")
		} else if at >= 0 && len(readings) < cap(readings) {
			last := cause != loop || at > 0 || steps > 0
			readings <- reading{read(pause.CallFrames[at]), last}
			if !last {
				step("Debugger.stepOver")
			}
		}
	})
	for patience := pausePatience; ; patience = stepPatience {
		select {
		case r := <-readings:
			if result, ok = r.value, true; r.last {
				return result, true
			}
		case <-time.After(patience):
			return result, ok
		}
	}
}

// placeInChain moves the reported place from the head of an async function, where samples fall, to its loop.
func (p *Probe) placeInChain(depth int) {
	at, ok := readFrame(p, microtaskChain, depth, func(frame v8host.CallFrame) v8host.Location { return frame.Location })
	if ok {
		p.stacks = p.stacks[:1]
		frame := &p.stacks[0][depth-1]
		frame.Line, frame.Column = at.LineNumber+1, at.ColumnNumber+1
	}
}
