// Package stack turns V8's stack frames into frames of the source that the user wrote.
package stack

import (
	"encoding/json"
	"errors"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// Position is a place in a file or at a URL. Lines and columns start at 1; columns count UTF-16 units.
type Position struct {
	Path         string
	Line, Column int
}

// Map is a parsed source map. It is immutable, and a nil Map maps nothing.
type Map struct {
	sections []section
	// next maps this map's answers once more.
	next *Map
	// complete says that whatever has no mapping is a compiler's helper code.
	complete bool
}

// section is a whole plain map, or one part of an index map.
type section struct {
	line, column int // where it starts, from 0
	consumer     *sourcemap.Consumer
	sources      []string
	// starts holds each line's first mapped column, or -1. The library answers for
	// anything before that with the previous line's last mapping.
	starts []int32
}

type document struct {
	SourceRoot string   `json:"sourceRoot"`
	Sources    []string `json:"sources"`
	Mappings   string   `json:"mappings"`
	Sections   []struct {
		Offset struct{ Line, Column int } `json:"offset"`
		Map    *document                  `json:"map"`
	} `json:"sections"`
}

// Parse reads a source map. locate turns one of its sources, with the sourceRoot in front, into a path or URL.
func Parse(data []byte, locate func(source string) string) (*Map, error) {
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("source map: %w", err)
	}
	m := &Map{}
	if len(doc.Sections) == 0 {
		return m, m.add(&doc, 0, 0, locate)
	}
	for _, s := range doc.Sections {
		if s.Map == nil {
			return nil, errors.New("source map: a section has no map")
		}
		if err := m.add(s.Map, s.Offset.Line, s.Offset.Column, locate); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Compiled returns the map of a file that avril compiled itself, from its "mappings" field.
// Frames that it does not cover are hidden. next, if not nil, is the file's own source map.
func Compiled(path, mappings string, next *Map) (*Map, error) {
	m := &Map{next: next, complete: true}
	return m, m.add(&document{Sources: []string{path}, Mappings: mappings}, 0, 0, func(string) string { return path })
}

func (m *Map) add(doc *document, line, column int, locate func(string) string) error {
	s := section{line: line, column: column}
	if doc.Mappings != "" {
		// The library mangles paths that hold "#" or "%", so it gets numbers for sources.
		numbers := make([]string, len(doc.Sources))
		for i, source := range doc.Sources {
			numbers[i] = strconv.Itoa(i)
			if doc.SourceRoot != "" && !strings.HasPrefix(source, "/") && !strings.Contains(source, "://") {
				source = strings.TrimSuffix(doc.SourceRoot, "/") + "/" + source
			}
			s.sources = append(s.sources, locate(source))
		}
		plain, err := json.Marshal(map[string]any{"sources": numbers, "mappings": doc.Mappings})
		if err != nil {
			return err
		}
		if s.consumer, err = sourcemap.Parse("", plain); err != nil {
			return fmt.Errorf("source map: %w", err)
		}
		for text := range strings.SplitSeq(doc.Mappings, ";") {
			start, _, ok := ReadVLQ(text)
			if !ok {
				start = -1
			}
			s.starts = append(s.starts, int32(start))
		}
	}
	m.sections = append(m.sections, s)
	return nil
}

// ReadVLQ takes one number off the front of a source map's mappings.
func ReadVLQ(text string) (value int, rest string, ok bool) {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	for i := 0; i < len(text) && i < 7; i++ {
		digit := strings.IndexByte(digits, text[i])
		if digit < 0 {
			break
		}
		value |= (digit & 31) << (5 * i)
		if digit < 32 {
			if value&1 == 1 {
				return -(value >> 1), text[i+1:], true
			}
			return value >> 1, text[i+1:], true
		}
	}
	return 0, text, false
}

// Lookup returns the source position of a position in the code that V8 ran.
func (m *Map) Lookup(line, column int) (Position, bool) {
	if m == nil {
		return Position{}, false
	}
	line, column = line-1, column-1
	i := sort.Search(len(m.sections), func(i int) bool {
		s := &m.sections[i]
		return s.line > line || s.line == line && s.column > column
	})
	if i == 0 {
		return Position{}, false
	}
	s := &m.sections[i-1]
	if line -= s.line; line == 0 {
		column -= s.column
	}
	p, ok := s.lookup(line, column)
	if !ok {
		return Position{}, false
	}
	if further, ok := m.next.Lookup(p.Line, p.Column); ok {
		return further, true
	}
	return p, true
}

func (s *section) lookup(line, column int) (p Position, ok bool) {
	if line < 0 || line >= len(s.starts) || s.starts[line] < 0 {
		return p, false
	}
	// The library panics on a source index out of range.
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	source, _, sourceLine, sourceColumn, ok := s.consumer.Source(line+1, max(column, int(s.starts[line])))
	index, err := strconv.Atoi(source)
	if !ok || err != nil || sourceLine < 1 || sourceColumn < 0 {
		return p, false
	}
	return Position{s.sources[index], sourceLine, sourceColumn + 1}, true
}
