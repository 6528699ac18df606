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

// readPaused pauses the guest and returns what read makes of it, or false if the guest does not pause in time.
func readPaused[T any](isolate *v8host.Isolate, read func(v8host.Pause) T) (result T, ok bool) {
	results := make(chan T, 1)
	isolate.RequestPause(func(pause v8host.Pause) {
		select {
		case results <- read(pause):
		default:
		}
	})
	select {
	case result = <-results:
		return result, true
	case <-time.After(pausePatience):
		return result, false
	}
}
