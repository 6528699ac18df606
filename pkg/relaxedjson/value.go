// Package relaxedjson reads the JSON that people type: root braces are
// optional, members end at a comma or a newline, keys may be bare, strings take
// either quote, and comments and trailing commas are allowed.
package relaxedjson

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. A Literal is a number, true, false or null.
const (
	Literal Kind = iota
	String
	Array
	Object
)

// Value is a parsed value that remembers its place, so that callers can point at it.
type Value struct {
	Kind Kind
	// Text is the content of a String or the spelling of a Literal.
	Text    string
	Items   []Value
	Members []Member

	file   *file
	offset int
}

// Member is one entry of an Object. Its Key is a String.
type Member struct{ Key, Value Value }

type file struct{ name, text string }

// Error is a fault at a place in a file. Line and Column count characters from 1.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

func (f *file) errorAt(offset int, format string, args ...any) error {
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(f.text[:offset])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{f.name, strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, fmt.Sprintf(format, args...)}
}

// Errorf returns an *Error at the start of v.
func (v Value) Errorf(format string, args ...any) error {
	return v.file.errorAt(v.offset, format, args...)
}

// Object returns the members of v, which an error calls what. It refuses a repeated key.
func (v Value) Object(what string) ([]Member, error) {
	if v.Kind != Object {
		return nil, v.Errorf("%s must be an object, such as { key: \"value\" }", what)
	}
	seen := make(map[string]bool, len(v.Members))
	for _, m := range v.Members {
		if seen[m.Key.Text] {
			return nil, m.Key.Errorf("%q appears twice in %s; keep one", m.Key.Text, what)
		}
		seen[m.Key.Text] = true
	}
	return v.Members, nil
}

// Strings is Object for an object whose values must all be strings.
func (v Value) Strings(what string) ([]Member, error) {
	members, err := v.Object(what)
	for _, m := range members {
		if m.Value.Kind != String {
			return nil, m.Value.Errorf("%q in %s must be a string", m.Key.Text, what)
		}
	}
	return members, err
}

// JSON returns v as strict JSON, for encoding/json.
func (v Value) JSON() []byte { return v.appendJSON(nil) }

func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind {
	case String:
		return append(out, Quote(v.Text)...)
	case Array:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, m := range v.Members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.Value.appendJSON(append(m.Key.appendJSON(out), ':'))
		}
		return append(out, '}')
	default:
		return append(out, v.Text...)
	}
}

// Quote spells text as a JSON string. It leaves <, > and & readable, as version ranges and URLs have them.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}
