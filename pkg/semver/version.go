// Package semver orders versions and matches them against ranges as npm does.
package semver

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Version is a semantic version without its build metadata.
type Version struct {
	numbers    [3]uint64
	prerelease []string
}

// Parse reads a complete version such as 1.2.3 or 1.2.3-rc.1+build.
func Parse(text string) (Version, bool) {
	v, given, ok := parsePartial(text)
	return v, ok && given == len(v.numbers)
}

// parsePartial also reads 1, 1.2, 1.x and *. given counts the numbers before the first gap.
func parsePartial(text string) (v Version, given int, ok bool) {
	text, build, hasBuild := strings.Cut(text, "+")
	text, prerelease, hasPrerelease := strings.Cut(text, "-")
	parts := strings.Split(text, ".")
	if len(parts) > len(v.numbers) || hasBuild && !areIdentifiers(build) {
		return v, 0, false
	}
	for i, part := range parts {
		if part == "x" || part == "X" || part == "*" {
			continue
		}
		n, err := strconv.ParseUint(part, 10, 53)
		if err != nil || len(part) > 1 && part[0] == '0' {
			return v, 0, false
		}
		if given == i {
			v.numbers[i] = n
			given++
		}
	}
	if hasPrerelease && given == len(v.numbers) {
		v.prerelease = strings.Split(prerelease, ".")
	}
	return v, given, !hasPrerelease || len(parts) == len(v.numbers) && areIdentifiers(prerelease)
}

func areIdentifiers(dotted string) bool {
	const allowed = "0123456789-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ."
	return strings.Trim(dotted, allowed) == "" && !slices.Contains(strings.Split(dotted, "."), "")
}

// Compare returns -1, 0 or 1 as v precedes, equals or follows other.
func (v Version) Compare(other Version) int {
	if order := slices.Compare(v.numbers[:], other.numbers[:]); order != 0 {
		return order
	}
	if len(v.prerelease) == 0 || len(other.prerelease) == 0 {
		return cmp.Compare(len(other.prerelease), len(v.prerelease))
	}
	return slices.CompareFunc(v.prerelease, other.prerelease, compareIdentifiers)
}

func compareIdentifiers(a, b string) int {
	aNumeric, bNumeric := strings.Trim(a, "0123456789") == "", strings.Trim(b, "0123456789") == ""
	switch {
	case aNumeric && bNumeric:
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	case aNumeric:
		return -1
	case bNumeric:
		return 1
	}
	return strings.Compare(a, b)
}

// bump returns the first release whose leading numbers exceed those of v.
func (v Version) bump(leading int) Version {
	var next Version
	copy(next.numbers[:], v.numbers[:leading])
	next.numbers[leading-1]++
	return next
}
