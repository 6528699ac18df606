package semver

import (
	"fmt"
	"slices"
	"strings"
)

// Range is a set of versions. The zero Range holds none.
type Range struct {
	// alternatives are the sides of ||. Each is a list of bounds that must all hold.
	alternatives [][]bound
	exact        string
}

// bound admits the versions whose order against version is within [low, high].
type bound struct {
	version   Version
	low, high int
}

func atLeast(v Version) bound { return bound{v, 0, 1} }

// below also excludes the prereleases of v.
func below(v Version) bound { return bound{Version{v.numbers, []string{"0"}}, -1, -1} }

// ParseRange reads npm's syntax: 1.2.3, ^1, ~1.2, 1.x, >=1 <2, 1 - 2, a || b. Empty text is *.
func ParseRange(text string) (Range, error) {
	var r Range
	for alternative := range strings.SplitSeq(text, "||") {
		bounds, ok := parseAlternative(strings.Fields(alternative))
		if !ok {
			return Range{}, fmt.Errorf("%q is not a version range (write, for example, 1.2.3, ^1.2 or ~1.2)", text)
		}
		r.alternatives = append(r.alternatives, bounds)
	}
	bare := strings.TrimLeft(strings.TrimSpace(text), "=v ")
	if _, ok := Parse(bare); ok {
		r.exact = bare
	}
	return r, nil
}

func parseAlternative(words []string) (bounds []bound, ok bool) {
	if len(words) == 3 && words[1] == "-" {
		words = []string{">=" + words[0], "<=" + words[2]}
	}
	for i := 0; i < len(words); i++ {
		operand := strings.TrimLeft(words[i], "<>=^~")
		operator := strings.TrimSuffix(words[i], operand)
		if operand == "" && i+1 < len(words) {
			i++
			operand = words[i]
		}
		v, given, valid := parsePartial(strings.TrimPrefix(operand, "v"))
		more, known := expand(operator, v, given)
		if !valid || !known {
			return nil, false
		}
		bounds = append(bounds, more...)
	}
	return bounds, true
}

// expand turns an operator and a version of which only some numbers were given into plain bounds.
func expand(operator string, v Version, given int) ([]bound, bool) {
	if !slices.Contains([]string{"", "=", "<", "<=", ">", ">=", "^", "~", "~>"}, operator) {
		return nil, false
	}
	if given == 0 {
		if operator == "<" || operator == ">" {
			return []bound{below(Version{})}, true
		}
		return nil, true
	}
	switch operator {
	case ">=":
		return []bound{atLeast(v)}, true
	case "~", "~>":
		return []bound{atLeast(v), below(v.bump(min(given, 2)))}, true
	case "^":
		fixed := 1
		for fixed < given && v.numbers[fixed-1] == 0 {
			fixed++
		}
		return []bound{atLeast(v), below(v.bump(fixed))}, true
	}
	exact, partial := bound{v, 0, 0}, []bound{atLeast(v), below(v.bump(given))}
	switch operator {
	case "<":
		exact, partial = bound{v, -1, -1}, []bound{below(v)}
	case "<=":
		exact, partial = bound{v, -1, 0}, partial[1:]
	case ">":
		exact, partial = bound{v, 1, 1}, []bound{atLeast(v.bump(given))}
	}
	if given == len(v.numbers) {
		return []bound{exact}, true
	}
	return partial, true
}

// Exact returns the version, when the range is spelled as a single one.
func (r Range) Exact() (string, bool) { return r.exact, r.exact != "" }

// Contains reports whether v is in the range. A prerelease is in it only
// when the range names a prerelease of the same three numbers.
func (r Range) Contains(v Version) bool {
	return slices.ContainsFunc(r.alternatives, func(bounds []bound) bool {
		invited := len(v.prerelease) == 0
		for _, b := range bounds {
			if order := v.Compare(b.version); order < b.low || order > b.high {
				return false
			}
			invited = invited || len(b.version.prerelease) > 0 && b.version.numbers == v.numbers
		}
		return invited
	})
}
