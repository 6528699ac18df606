// Package coverage turns V8's block counters into the lines, functions and branches of source files.
//
// A worker's Recorder encodes each test file's counts. The runner's Collector adds them up, and maps
// the sums to the source once.
package coverage

import (
	"bytes"
	"crypto/sha256"
	"iter"
	"path/filepath"
	"strings"
	"weak"

	"avril/pkg/discovery"
	"avril/pkg/loader"
	"avril/pkg/stack"
)

// Covers says whether a file belongs in a report. Remote and builtin modules have no path.
// Such files' code caches differ from others, so a change here needs a new key from v8host.ConfigureCounting.
func Covers(path string) bool {
	return filepath.IsAbs(path) && !strings.Contains(path, "/node_modules/") && !discovery.IsTestName(filepath.Base(path))
}

// key stands for one version of a script, in every worker.
type key [12]byte

// Recorder is for one goroutine at a time. The runner must get all that it encodes, in order.
type Recorder struct {
	described map[weak.Pointer[loader.Module]]key
	// scratch is kept because a suite's files tend to need the same room.
	scratch []byte
}

// Encode makes a test file's report.FileResult.Coverage.
func (r *Recorder) Encode(scripts iter.Seq2[*loader.Module, []byte], sourceMap func(*loader.Module) *stack.Map) []byte {
	if r.described == nil {
		r.described = map[weak.Pointer[loader.Module]]key{}
	}
	out := r.scratch[:0]
	for m, counts := range scripts {
		var outline []byte
		module := weak.Make(m)
		k, known := r.described[module]
		if !known {
			outline = outlineOf(m, sourceMap(m)).encode()
			sum := sha256.Sum256(append([]byte(m.Code), outline...))
			k = key(sum[:])
			r.described[module] = k
		}
		out = putSized(putSized(append(out, k[:]...), outline), counts)
	}
	r.scratch = out
	return bytes.Clone(out)
}
