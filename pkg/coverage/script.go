package coverage

import (
	"bytes"
	"strings"
)

// V8's marks in a counter's range.
const (
	// callsStart is the start of the counter of a function's calls.
	callsStart = -2
	// openEnd is the end of a counter that follows a statement or an await, and holds for the rest of its block.
	openEnd = -1
)

type span struct{ start, end int32 }

type counter struct {
	span
	count uint64
}

type function struct {
	span
	name  string
	calls uint64
	// counters are those of its blocks.
	counters []counter
}

// synthetic says that V8 made the function up: a default constructor, or what initialises a class's fields.
func (f *function) synthetic() bool {
	return f.start == f.end || strings.HasPrefix(f.name, "<") && strings.HasSuffix(f.name, "_initializer>")
}

// script is the sum of the counts of one version of a module. V8 lays out
// a function's counters the same way each time, so they add up by position.
type script struct {
	root      function
	functions map[identity]*function
	// pending is yet to be added, repeats times. Test files mostly do the same to a module: they load it.
	pending []byte
	repeats uint64
}

// identity tells a script's functions apart. A class's two initialisers can have one span.
type identity struct {
	span
	nameLength int
}

func (s *script) add(counts []byte) {
	if !bytes.Equal(counts, s.pending) {
		s.settle()
		s.pending = append(s.pending, counts...)
	}
	s.repeats++
}

// settle must come before the counts are read.
func (s *script) settle() {
	counts, repeats := reader(s.pending), s.repeats
	s.pending, s.repeats = s.pending[:0], 0
	for isRoot := true; len(counts) > 0; isRoot = false {
		place := span{counts.word(), counts.word()}
		counters := reader(counts.take(12 * int(counts.word())))
		name := counts.terminated()
		f := &s.root
		if isRoot {
			f.span = place
		} else {
			id := identity{place, len(name)}
			if f = s.functions[id]; f == nil {
				f = &function{span: place, name: string(name)}
				s.functions[id] = f
			}
		}
		f.add(counters, repeats)
	}
}

func (f *function) add(counters reader, repeats uint64) {
	for i := 0; len(counters) > 0; {
		c := counter{span{counters.word(), counters.word()}, repeats * uint64(uint32(counters.word()))}
		switch {
		case c.start == callsStart:
			f.calls += c.count
		case i < len(f.counters):
			f.counters[i].count += c.count
			i++
		default:
			f.counters = append(f.counters, c)
			i++
		}
	}
}
