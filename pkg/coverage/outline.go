package coverage

import (
	"os"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"avril/pkg/loader"
	"avril/pkg/loader/lexer"
	"avril/pkg/stack"
)

// token ties a piece of the code that ran to its source. Comments, blank lines and types have none.
type token struct {
	// offset counts UTF-16 units, as V8 does.
	offset int32
	// source indexes the outline's sources, or is -1 for a compiler's own code.
	source, line, column int32
	// first is the token's first byte.
	first byte
}

func (t token) closes() bool { return strings.IndexByte("})];,", t.first) >= 0 }

// outline is all that a report needs of a script's text.
type outline struct {
	sources []string
	tokens  []token
}

func outlineOf(m *loader.Module, sourceMap *stack.Map) *outline {
	o := newOutline(m.Code, m.Path, sourceMap)
	// A build whose sources are not here can only be reported as it is.
	if sourceMap != nil && !m.Transformed() && !slices.ContainsFunc(o.sources, exists) {
		return newOutline(m.Code, m.Path, nil)
	}
	return o
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func newOutline(code, path string, sourceMap *stack.Map) *outline {
	o, sources := &outline{}, map[string]int32{}
	read, offset, line, lineStart := 0, 0, 1, 0
	for start := range lexer.TokenStarts(code) {
		for i, r := range code[read:start] {
			offset += utf16.RuneLen(r)
			// Source maps end lines where JavaScript does, and LCOV's readers only at a line feed.
			if r == '\n' || sourceMap != nil && (r == '\u2028' || r == '\u2029' || r == '\r' && code[read+i+1] != '\n') {
				line, lineStart = line+1, offset
			}
		}
		read = start
		at, mapped := stack.Position{Path: path, Line: line, Column: offset - lineStart + 1}, true
		if sourceMap != nil {
			at, mapped = sourceMap.Lookup(at.Line, at.Column)
		}
		source, known := sources[at.Path]
		if !mapped {
			source = -1
		} else if !known {
			source = int32(len(o.sources))
			sources[at.Path], o.sources = source, append(o.sources, at.Path)
		}
		o.tokens = append(o.tokens, token{int32(offset), source, int32(at.Line), int32(at.Column), code[start]})
	}
	return o
}

// from is the index of the first token at or after offset.
func (o *outline) from(offset int32) int {
	return sort.Search(len(o.tokens), func(i int) bool { return o.tokens[i].offset >= offset })
}

func (o *outline) encode() []byte {
	out := putWords(nil, int32(len(o.sources)))
	for _, source := range o.sources {
		out = putSized(out, []byte(source))
	}
	for _, t := range o.tokens {
		out = append(putWords(out, t.offset, t.source, t.line, t.column), t.first)
	}
	return out
}

func decodeOutline(r reader) *outline {
	o := &outline{}
	for range r.word() {
		o.sources = append(o.sources, string(r.sized()))
	}
	for len(r) > 0 {
		o.tokens = append(o.tokens, token{r.word(), r.word(), r.word(), r.word(), r.take(1)[0]})
	}
	return o
}
