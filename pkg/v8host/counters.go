package v8host

// #include "bridge.h"
import "C"

import (
	"encoding/binary"
	"iter"
)

const wordSize = 4

// ConfigureCounting follows Configure if isolates will count. It returns more for the cache key, since
// V8 cannot tell a code cache that counts from one that does not.
func ConfigureCounting() (cacheKey string) {
	// Counting gives every function its feedback at once, which has V8 compile cold ones to baseline code.
	setFlags("--no-sparkplug")
	return " counting"
}

// StartCounting has all code that is compiled from now on count its blocks.
func (i *Isolate) StartCounting() { C.avril_start_counting(i.host) }

// Count adds a script that has just been compiled to those of TakeCounts.
// If it came from a cache, that is passed too, and must be CountedCodeCache's.
func (i *Isolate) Count(id int, cache []byte) {
	if end := len(cache) - wordSize; end > 0 {
		cache = cache[binary.NativeEndian.Uint32(cache[end:]):end]
	}
	layout, size := cBytes(cache)
	C.avril_count(i.host, C.int(id), layout, size)
}

// CountedCodeCache is CodeCache for a script that Count was given. It is nil on V8 10.9.
func (i *Isolate) CountedCodeCache(id int) []byte {
	layout := string(replyBytes(C.avril_counter_layout(i.host, C.int(id))))
	if layout == "" {
		return nil
	}
	// V8 ignores what follows its own data.
	code := i.CodeCache(id)
	return binary.NativeEndian.AppendUint32(append(code, layout...), uint32(len(code)))
}

// TakeCounts yields the id and counts of each counted script, and resets them. It works after Terminate.
// The counts last until the next call on the isolate.
//
// They list the script's functions, the script itself first. Each is 32-bit words (start, end, the number of
// counters, then each counter's start, end and count) and a name that ends with NUL. Places are UTF-16 offsets.
// A counter that starts at -2 counts calls, and one that ends at -1 counts all that follows in its block.
func (i *Isolate) TakeCounts() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for rest := replyBytes(C.avril_take_counts(i.host)); len(rest) > 0; {
			id, end := binary.NativeEndian.Uint32(rest), 2*wordSize+binary.NativeEndian.Uint32(rest[wordSize:])
			if !yield(int(id), rest[2*wordSize:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
