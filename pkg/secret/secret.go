// Package secret keeps credentials out of what avril prints of a test's state. CI logs are often public.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Masked stands for a value that is not shown.
const Masked = "<masked>"

// Shorter values would match ordinary text.
const (
	minNamedSecret = 4
	minFileValue   = 8
)

var (
	secretName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)token|secret|passw|passphrase|(^|[^a-z])pass($|[^a-z])|key|auth|credential|cookie`)
	})
	secretShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://[^/\s@]+@|(?i:\b(bearer|basic)\s+[\w.~+/=-]{6,})|-----BEGIN [A-Z ]+-----|(?i:(token|secret|passw\w*|key)["']?\s*[=:]\s*["']?[^\s&"']{4,})`)
	})
	longWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/_-]{20,}`) })
)

// Masker knows a run's secrets.
type Masker struct{ values []string }

// NewMasker takes NAME=value pairs: the environment's, of which those that look
// secret count, and --env-file's, of which all but the short ones do.
func NewMasker(environment, fromFiles []string) *Masker {
	m := &Masker{}
	for i, pair := range slices.Concat(environment, fromFiles) {
		name, value, _ := strings.Cut(pair, "=")
		looksSecret := secretName().MatchString(name) || hasSecretShape(value)
		if looksSecret && len(value) >= minNamedSecret || i >= len(environment) && len(value) >= minFileValue {
			m.values = append(m.values, value)
		}
	}
	// Longest first, so that replacing one leaves no part of another.
	slices.SortFunc(m.values, func(a, b string) int { return len(b) - len(a) })
	return m
}

// Hides reports whether a variable with this name and value must not be shown.
func (m *Masker) Hides(name, value string) bool {
	holds := func(secret string) bool { return strings.Contains(value, secret) }
	return secretName().MatchString(name) || slices.ContainsFunc(m.values, holds) || hasSecretShape(value)
}

// Scrub masks the secrets within a line.
func (m *Masker) Scrub(line string) string {
	for _, value := range m.values {
		line = strings.ReplaceAll(line, value, Masked)
	}
	line = secretShape().ReplaceAllLiteralString(line, Masked)
	return longWord().ReplaceAllStringFunc(line, func(word string) string {
		if looksRandom(word) {
			return Masked
		}
		return word
	})
}

// shapeWindow bounds the search in a huge value, of which only the start is ever shown.
const shapeWindow = 1 << 14

func hasSecretShape(value string) bool {
	value = value[:min(len(value), shapeWindow)]
	return secretShape().MatchString(value) || slices.ContainsFunc(longWord().FindAllString(value, -1), looksRandom)
}

// looksRandom tells keys from words and paths by how often the kind of character
// changes, and a key in one case alone by how many different letters it has.
func looksRandom(word string) bool {
	kind := func(r rune) int {
		return slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit}, func(is func(rune) bool) bool { return is(r) })
	}
	changes, previous, separators, seen := 0, -1, 0, map[rune]bool{}
	for _, r := range word {
		now := kind(r)
		if now < 0 {
			separators++
		} else if previous >= 0 && now != previous {
			changes++
		}
		previous, seen[r] = now, true
	}
	return changes*5 >= len(word) || separators <= 1 && len(seen) >= 13
}
