package guest

import "runtime"

// ballast is never touched, so it takes no memory. It spaces out the collections
// of a small heap without letting a large one grow, as a higher GOGC would.
var ballast []byte

// tuneRuntime fits Go's runtime to a process whose goroutines sit in V8, and returns the number of CPUs.
func tuneRuntime() int {
	ballast = make([]byte, 12<<20)
	runtime.KeepAlive(ballast)
	// With no processor spare, Go's monitor thread wakes every 20 µs to take one back from a call into V8.
	cpus := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(cpus + 2)
	return cpus
}
