package assert

import (
	"io"
	"os"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf16"

	"avril/pkg/op"
	"avril/pkg/stack"
)

const (
	// maxSource bounds the bytes read, and maxCall the characters shown.
	maxSource = 8 << 20
	maxCall   = 500
)

// failingCall returns the source of the call at the top of a stack. It is
// empty when the file may not be read, or holds no short call at that place.
func failingCall(h *op.Host, trace string) string {
	_, frames, _ := strings.Cut(trace, "\n")
	top, _, _ := strings.Cut(frames, "\n")
	at, ok := stack.First(top)
	if !ok {
		return ""
	}
	file, err := h.Caps.OpenFile(at.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	source, err := io.ReadAll(io.LimitReader(file, maxSource))
	if err != nil {
		return ""
	}
	return callAt(strings.TrimPrefix(string(source), "\ufeff"), at.Line, at.Column)
}

// callAt cuts out the call whose callee is at a line and a UTF-16 column, both from 1.
func callAt(source string, line, column int) string {
	for ; line > 1; line-- {
		var found bool
		if _, source, found = strings.Cut(source, "\n"); !found {
			return ""
		}
	}
	start := strings.IndexFunc(source, func(r rune) bool {
		column -= utf16.RuneLen(r)
		return column <= 0
	})
	if start < 0 {
		return ""
	}
	start = len(strings.TrimRightFunc(source[:start], func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$.", r)
	}))
	call := source[start : start+callLength(source[start:])]
	return strings.ReplaceAll(call, "\r\n", "\n")
}

// callLength finds the parenthesis that closes the first one, or returns 0.
func callLength(text string) int {
	var depth int
	var quote, previous byte
	for i := 0; i < min(len(text), maxCall); i++ {
		c := text[i]
		switch {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.HasPrefix(text[i:], "//"):
			quote = '\n'
		case c == '"' || c == '\'' || c == '`' || c == '/' && strings.IndexByte("(,=!&|?:", previous) >= 0:
			quote = c
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth <= 0 {
				return i + 1
			}
		}
		if c > ' ' {
			previous = c
		}
	}
	return 0
}
