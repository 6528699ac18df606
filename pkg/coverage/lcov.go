package coverage

import (
	"cmp"
	"fmt"
	"strings"
)

// LCOV returns the report as a tracefile.
func (r Report) LCOV() (out []byte) {
	for _, f := range r {
		// The format has no escapes.
		if strings.ContainsAny(f.path, "\r\n") {
			continue
		}
		out = fmt.Appendf(out, "TN:\nSF:%s\n", f.path)
		functions := f.functions.sorted()
		names := uniqueNames(functions)
		for i, at := range functions {
			out = fmt.Appendf(out, "FN:%d,%s\n", at.line, names[i])
		}
		for i, at := range functions {
			out = fmt.Appendf(out, "FNDA:%d,%s\n", f.functions[at], names[i])
		}
		out = appendTotals(out, "FN", f.functions)
		line, number := int32(0), 0
		for _, at := range f.branches.sorted() {
			if number++; at.line != line {
				line, number = at.line, 0
			}
			out = fmt.Appendf(out, "BRDA:%d,0,%d,%d\n", line, number, f.branches[at])
		}
		out = appendTotals(out, "BR", f.branches)
		for _, at := range f.lines.sorted() {
			out = fmt.Appendf(out, "DA:%d,%d\n", at.line, f.lines[at])
		}
		out = append(appendTotals(out, "L", f.lines), "end_of_record\n"...)
	}
	return out
}

func appendTotals(out []byte, prefix string, t tally) []byte {
	r := t.ratio()
	return fmt.Appendf(out, "%sF:%d\n%[1]sH:%[3]d\n", prefix, r.found, r.hit)
}

// uniqueNames is needed because LCOV knows a function by its name alone, which ends at a comma.
func uniqueNames(functions []place) []string {
	names, uses := make([]string, len(functions)), map[string]int{}
	for i, at := range functions {
		name := cmp.Or(strings.Map(func(r rune) rune {
			if r == ',' || r < ' ' {
				return '_'
			}
			return r
		}, strings.TrimSpace(at.name)), "(anonymous)")
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		names[i] = name
	}
	return names
}
