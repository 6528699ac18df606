package guest

import (
	"iter"

	"avril/pkg/coverage"
	"avril/pkg/loader"
)

// count has V8 keep the block counts of a script that has just been compiled, if they are wanted.
func (l *linker) count(r *record, cache []byte, usedCache bool) {
	if !l.guest.runtime.Options.Test.Coverage || !coverage.Covers(r.module.Path) {
		return
	}
	if !usedCache {
		cache = nil
	}
	r.counted = true
	l.guest.Isolate.Count(r.id, cache)
}

func (l *linker) codeCache(r *record) []byte {
	if r.counted {
		return l.guest.Isolate.CountedCodeCache(r.id)
	}
	return l.guest.Isolate.CodeCache(r.id)
}

// TakeCounts is v8host.Isolate.TakeCounts by module, without the entry.
func (g *Guest) TakeCounts() iter.Seq2[*loader.Module, []byte] {
	return func(yield func(*loader.Module, []byte) bool) {
		for id, counts := range g.Isolate.TakeCounts() {
			if r := g.linker.records[id]; r != g.linker.entry && !yield(r.module, counts) {
				return
			}
		}
	}
}
