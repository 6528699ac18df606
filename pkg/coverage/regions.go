package coverage

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// region is a function, a block, or the start of a continuation, measured in tokens.
type region struct {
	first, past int
	count       uint64
	kind        regionKind
	name        string
}

// The kinds, in the order in which they open at one token.
type regionKind uint8

const (
	continuation regionKind = iota
	block
	body
)

// regions lists a script's regions, outer before inner.
func (s *script) regions(o *outline) []region {
	regions := s.root.appendCounters(nil, o)
	for _, f := range s.functions {
		if f.synthetic() {
			// Its span takes in the methods between the fields, so what is open-ended in it has no end to go by.
			blocks := slices.DeleteFunc(f.appendCounters(nil, o), func(r region) bool { return r.kind == continuation })
			regions = append(regions, blocks...)
			continue
		}
		regions = f.appendCounters(append(regions, region{o.from(f.start), o.from(f.end), f.calls, body, f.name}), o)
	}
	regions = slices.DeleteFunc(regions, func(r region) bool { return r.first >= min(r.past, len(o.tokens)) })
	slices.SortFunc(regions, func(a, b region) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.past, a.past), cmp.Compare(a.kind, b.kind), cmp.Compare(b.count, a.count))
	})
	// Statements that end together share their continuation, and the outermost has the highest count.
	return slices.CompactFunc(regions, func(a, b region) bool { return a.first == b.first && a.past == b.past && a.kind == b.kind })
}

func (f *function) appendCounters(regions []region, o *outline) []region {
	if f.calls == 0 {
		return regions
	}
	blockStarts, operandEnds, statementEnds := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for _, c := range f.counters {
		if first := o.from(c.start); c.end != openEnd && first < len(o.tokens) {
			past := o.from(c.end)
			regions, blockStarts[first] = append(regions, region{first: first, past: past, count: c.count, kind: block}), true
			if strings.IndexByte("?:&|", o.tokens[first].first) < 0 {
				statementEnds[past] = true
			} else if operandEnds[past] = true; past < len(o.tokens) && o.tokens[past].first == ';' {
				operandEnds[past+1] = true
			}
		}
	}
	for _, c := range f.counters {
		first := o.from(c.start)
		// One where a block starts or an operand ends belongs to the code before, as in `a && await b`.
		if c.end != openEnd || blockStarts[first] || operandEnds[first] && !statementEnds[first] {
			continue
		}
		// One at the function's very end must not spill into the code around it.
		if first < o.from(f.end) && o.tokens[first].first != '}' {
			regions = append(regions, region{first: first, past: math.MaxInt, count: c.count})
		}
	}
	return regions
}

// resolve returns how often each token ran, and the regions that a report lists: the functions and branches of
// functions that ran. V8 knows of more when it has a code cache, which must not change the totals.
func (s *script) resolve(o *outline) (counts []uint64, listed []region) {
	type frame struct {
		region
		// current is the count as continuations have changed it.
		current uint64
		// unseen says that the frame is, or is within, a function that never ran.
		unseen bool
	}
	regions := s.regions(o)
	open := []frame{{past: math.MaxInt, current: s.root.calls, unseen: s.root.calls == 0}}
	counts = make([]uint64, len(o.tokens))
	for i, t := range o.tokens {
		for open[len(open)-1].past <= i {
			open = open[:len(open)-1]
		}
		for ; len(regions) > 0 && regions[0].first == i; regions = regions[1:] {
			r, top := regions[0], &open[len(open)-1]
			if !top.unseen && (r.kind != continuation || r.count != top.current) {
				listed = append(listed, r)
			}
			if r.kind == continuation {
				top.current = r.count
			} else {
				open = append(open, frame{r, r.count, top.unseen || r.kind == body && r.count == 0})
			}
		}
		top := &open[len(open)-1]
		if counts[i] = top.current; i == top.past-1 && t.first == '}' && top.kind == body {
			counts[i] = top.count
		}
	}
	return counts, listed
}
