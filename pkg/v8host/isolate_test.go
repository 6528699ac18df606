package v8host

import (
	"sync"
	"testing"
)

var configure = sync.OnceFunc(func() { Configure(2048, nil) })

// BenchmarkBareIsolate is the floor under a file's cost: an isolate and its context,
// made and disposed of, with nothing compiled or run. Use -cpu to fill the cores.
func BenchmarkBareIsolate(b *testing.B) {
	configure()
	keeper := New(nil) // V8 drops what isolates share when the last one goes
	defer keeper.Dispose()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			New(nil).Dispose()
		}
	})
}
