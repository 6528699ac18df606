package guest

import "runtime"

// ballast is never touched, so it takes no memory. It spaces out the collections
// of a small heap without letting a large one grow, as a higher GOGC would.
var ballast []byte

// TuneForMany fits Go's runtime to a stream of isolates. It costs a millisecond, which one file would not win back.
func (r *Runtime) TuneForMany() {
	ballast = make([]byte, 12<<20)
	runtime.KeepAlive(ballast)
	// With no processor spare, Go's monitor thread wakes every 20 µs to take one back from a call into V8.
	runtime.GOMAXPROCS(r.CPUs + 2)
}
