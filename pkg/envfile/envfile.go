// Package envfile reads the files of --env-file. Values are literal: `$NAME` is not expanded.
package envfile

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const blanks = " \t"

// Load returns the files' NAME=value pairs, one for each name. A later value replaces an earlier one.
func Load(paths []string) ([]string, error) {
	var pairs []string
	index := map[string]int{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("--env-file: %w", err)
		}
		err = Parse(string(text), func(name, value string) {
			if _, seen := index[name]; !seen {
				index[name] = len(pairs)
				pairs = append(pairs, "")
			}
			pairs[index[name]] = name + "=" + value
		})
		if err != nil {
			return nil, fmt.Errorf("%s:%w", path, err)
		}
	}
	return pairs, nil
}

// Parse calls set for each assignment. It never quotes the text in an error, since it holds secrets.
func Parse(text string, set func(name, value string)) error {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	failAt := func(offset int, err error) error {
		return fmt.Errorf("%d: %w", 1+strings.Count(text[:offset], "\n"), err)
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return failAt(at, errors.New("found a NUL byte; save the file as UTF-8"))
	}
	for rest := text; ; {
		if rest = strings.TrimLeft(rest, blanks+"\n"); rest == "" {
			return nil
		}
		if rest[0] == '#' {
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		}
		name, value, after, err := assignment(rest)
		if err != nil {
			return failAt(len(text)-len(rest), err)
		}
		set(name, value)
		rest = after
	}
}

func assignment(text string) (name, value, rest string, err error) {
	line, rest, _ := strings.Cut(text, "\n")
	left, right, found := strings.Cut(line, "=")
	words := strings.Fields(left)
	if len(words) == 2 && words[0] == "export" {
		words = words[1:]
	}
	if !found || len(words) != 1 || strings.ContainsAny(words[0], "\"'`#") {
		return "", "", "", errors.New("expected NAME=value; a value of several lines needs quotes")
	}
	name = words[0]
	if value = strings.TrimLeft(right, blanks); value == "" || !strings.Contains("\"'`", value[:1]) {
		return name, strings.Trim(withoutComment(right), blanks), rest, nil
	}
	value, rest, closed := quoted(text[len(line)-len(value):])
	if !closed {
		return "", "", "", fmt.Errorf("the quote that opens the value of %s is never closed", name)
	}
	trailer, rest, _ := strings.Cut(rest, "\n")
	if trailer = strings.TrimLeft(trailer, blanks); trailer != "" && trailer[0] != '#' {
		return "", "", "", fmt.Errorf("text follows the closing quote of %s; put the whole value in another kind of quote", name)
	}
	return name, value, rest, nil
}

// withoutComment cuts at a # after a blank, so that a URL's fragment or a password survives.
func withoutComment(value string) string {
	for i := 1; i < len(value); i++ {
		if value[i] == '#' && strings.IndexByte(blanks, value[i-1]) >= 0 {
			return value[:i]
		}
	}
	return value
}

// quoted reads up to the twin of text's first byte. Only double quotes know escapes.
func quoted(text string) (value, rest string, closed bool) {
	var b strings.Builder
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == text[0] {
			return b.String(), text[i+1:], true
		}
		if c == '\\' && text[0] == '"' && i+1 < len(text) {
			if at := strings.IndexByte(`nr"\`, text[i+1]); at >= 0 {
				c = "\n\r\"\\"[at]
				i++
			}
		}
		b.WriteByte(c)
	}
	return "", "", false
}
