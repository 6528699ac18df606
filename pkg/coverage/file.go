package coverage

import (
	"cmp"
	"maps"
	"slices"
)

// place is a spot in a source file. Functions have a name there, and nested branches a number.
type place struct {
	line, column int32
	name         string
	number       int
}

// tally holds how often each line, function or branch ran.
type tally map[place]uint64

func (t tally) sorted() []place {
	return slices.SortedFunc(maps.Keys(t), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column), cmp.Compare(a.number, b.number), cmp.Compare(a.name, b.name))
	})
}

// ratio is how many things ran, of how many.
type ratio struct{ hit, found int }

func (t tally) ratio() ratio {
	r := ratio{found: len(t)}
	for _, count := range t {
		r.hit += int(min(count, 1))
	}
	return r
}

// file is the coverage of one source file, which may have run as several scripts.
type file struct {
	path                       string
	lines, functions, branches tally
}

func newFile(path string) *file { return &file{path, tally{}, tally{}, tally{}} }

// addTo adds a script's counts to its sources. files follows o.sources, with nil for one that is left out.
func (s *script) addTo(files []*file, o *outline) {
	counts, listed := s.resolve(o)
	wanted := func(t token) bool { return t.source >= 0 && files[t.source] != nil }

	// A line ran as often as its first token. In `} else {` that closes something else, so the next one counts too.
	type line struct{ source, number int32 }
	type leaders struct{ first, opening int }
	lines := map[line]leaders{}
	for i, t := range o.tokens {
		if !wanted(t) {
			continue
		}
		l, seen := lines[line{t.source, t.line}]
		if !seen {
			l = leaders{i, i}
		} else if t.column < o.tokens[l.first].column {
			l.first = i
		}
		if opening := o.tokens[l.opening]; !t.closes() && (opening.closes() || t.column < opening.column) {
			l.opening = i
		}
		lines[line{t.source, t.line}] = l
	}
	for at, l := range lines {
		files[at.source].lines[place{line: at.number}] += max(counts[l.first], counts[l.opening])
	}

	taken := map[token]int{}
	for _, r := range listed {
		t := o.tokens[r.first]
		// An `else` has no mapping of its own, and a continuation may begin with the end of a statement.
		if next := r.first + 1; r.kind != body && next < min(r.past, len(o.tokens)) && (t.closes() || o.tokens[next].first == '{') {
			t = o.tokens[next]
		}
		if !wanted(t) {
			continue
		}
		if r.kind == body {
			files[t.source].functions[place{line: t.line, column: t.column, name: r.name}] += r.count
			continue
		}
		t.offset, t.first = 0, 0
		files[t.source].branches[place{line: t.line, column: t.column, number: taken[t]}] += r.count
		taken[t]++
	}
}
