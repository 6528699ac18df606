package project

import (
	"fmt"
	"net/url"
	"strings"

	"avril/pkg/semver"
)

// Specifier is a jsr: or npm: specifier in its parts.
type Specifier struct {
	// Scheme is "jsr" or "npm", and Name is "@scope/name" or, on npm, "name".
	Scheme, Name string
	// Range is empty when no version was given.
	Range string
	// Subpath is empty or starts with a slash.
	Subpath string
}

// ParseSpecifier splits scheme:name[@range][/subpath].
func ParseSpecifier(text string) (Specifier, error) {
	var s Specifier
	var rest, scope string
	s.Scheme, rest, _ = strings.Cut(text, ":")
	if rest = strings.TrimPrefix(rest, "/"); strings.HasPrefix(rest, "@") {
		scope, rest, _ = strings.Cut(rest, "/")
	}
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		rest, s.Subpath = rest[:slash], rest[slash:]
	}
	s.Name, s.Range, _ = strings.Cut(rest, "@")
	// Whatever passed through a URL parser has its spaces and signs escaped.
	if plain, err := url.PathUnescape(s.Range); err == nil {
		s.Range = plain
	}
	valid := s.Scheme == "npm" && s.Name != "" ||
		s.Scheme == "jsr" && isJSRName(strings.TrimPrefix(scope, "@")) && isJSRName(s.Name)
	if !valid {
		return s, fmt.Errorf("%q is not a package specifier (write, for example, jsr:@std/assert@^1)", text)
	}
	if scope != "" {
		s.Name = scope + "/" + s.Name
	}
	return s, nil
}

func isJSRName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// Package spells the specifier without its subpath.
func (s Specifier) Package() string {
	if s.Range == "" {
		return s.Scheme + ":" + s.Name
	}
	return s.Scheme + ":" + s.Name + "@" + s.Range
}

// Versions returns the versions that the specifier accepts.
func (s Specifier) Versions() (semver.Range, error) {
	if s.Range == "latest" {
		return semver.ParseRange("*")
	}
	return semver.ParseRange(s.Range)
}
