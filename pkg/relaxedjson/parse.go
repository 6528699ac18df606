package relaxedjson

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDepth bounds nesting, and with it the parser's stack.
const maxDepth = 200

// end stands for the end of the file where a character is expected.
const end rune = -1

type parser struct {
	*file
	pos, depth int
}

// Parse reads a file whose root is an object. Errors are *Error and carry name.
func Parse(name string, data []byte) (Value, error) {
	data, _, err := transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), data)
	p := &parser{file: &file{name, string(data)}}
	if err != nil {
		return Value{}, p.errorAt(0, "%v", err)
	}
	if _, err := p.skip(); err != nil {
		return Value{}, err
	}
	if p.peek() != '{' {
		return p.container(Value{Kind: Object, file: p.file, offset: p.pos}, end)
	}
	root, err := p.value()
	if err == nil {
		_, err = p.skip()
	}
	if err == nil && p.peek() != end {
		err = p.expected("the end of the file")
	}
	return root, err
}

func (p *parser) peek() rune {
	if p.pos == len(p.text) {
		return end
	}
	r, _ := utf8.DecodeRuneInString(p.text[p.pos:])
	return r
}

func (p *parser) expected(what string) error {
	switch {
	case p.peek() == end:
		return p.errorAt(p.pos, "expected %s, but the file ends", what)
	case strings.HasPrefix(p.text[p.pos:], "<<<<<<<"):
		return p.errorAt(p.pos, "found a merge conflict; resolve it")
	}
	return p.errorAt(p.pos, "expected %s, found %q", what, string(p.peek()))
}

// skip passes white space and comments, and reports whether they held a line break.
func (p *parser) skip() (newline bool, err error) {
	for start := p.pos; ; {
		rest := strings.TrimLeftFunc(p.text[p.pos:], unicode.IsSpace)
		p.pos = len(p.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			length := strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
			p.pos += length
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return false, p.errorAt(p.pos, "this comment has no closing */")
			}
			p.pos += length + len("/**/")
		default:
			return strings.ContainsAny(p.text[start:p.pos], "\r\n"), nil
		}
	}
}

func (p *parser) value() (v Value, err error) {
	v = Value{file: p.file, offset: p.pos}
	switch p.peek() {
	case '{':
		v.Kind = Object
		p.pos++
		return p.container(v, '}')
	case '[':
		v.Kind = Array
		p.pos++
		return p.container(v, ']')
	case '"', '\'':
		return p.quoted()
	}
	if v.Text = p.word(); v.Text == "" {
		return v, p.expected("a value")
	}
	if !json.Valid([]byte(v.Text)) {
		return v, v.Errorf("%.40s is not a value; text needs quotes", v.Text)
	}
	return v, nil
}

// container reads the entries of an array or object, whose opener has been passed.
func (p *parser) container(v Value, closer rune) (Value, error) {
	if p.depth++; p.depth > maxDepth {
		return v, v.Errorf("values are nested more than %d deep", maxDepth)
	}
	for separated, afterEntry := true, false; ; {
		newline, err := p.skip()
		switch next := p.peek(); {
		case err != nil:
			return v, err
		case next == closer:
			p.pos = min(p.pos+1, len(p.text))
			p.depth--
			return v, nil
		case next == end:
			return v, v.Errorf("this %c has no closing %c", p.text[v.offset], closer)
		case next == ',' && afterEntry:
			p.pos++
			separated, afterEntry = true, false
		case !separated && !newline:
			return v, p.expected("a comma or a new line")
		default:
			if err := p.entry(&v); err != nil {
				return v, err
			}
			separated, afterEntry = false, true
		}
	}
}

func (p *parser) entry(v *Value) error {
	if v.Kind == Array {
		item, err := p.value()
		v.Items = append(v.Items, item)
		return err
	}
	key, err := p.key()
	if err != nil {
		return err
	}
	if _, err := p.skip(); err != nil {
		return err
	}
	if p.peek() != ':' {
		return p.expected("a colon after the key " + Quote(key.Text))
	}
	p.pos++
	if _, err := p.skip(); err != nil {
		return err
	}
	value, err := p.value()
	v.Members = append(v.Members, Member{key, value})
	return err
}

func (p *parser) key() (Value, error) {
	if next := p.peek(); next == '"' || next == '\'' {
		return p.quoted()
	}
	key := Value{Kind: String, file: p.file, offset: p.pos}
	if key.Text = p.word(); key.Text == "" {
		return key, p.expected("a key")
	}
	return key, nil
}

func (p *parser) word() string {
	start := p.pos
	rest := strings.TrimLeftFunc(p.text[start:], func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$-+.", r)
	})
	p.pos = len(p.text) - len(rest)
	return p.text[start:p.pos]
}

// quoted respells a string as strict JSON and leaves its escapes to encoding/json.
func (p *parser) quoted() (Value, error) {
	v := Value{Kind: String, file: p.file, offset: p.pos}
	quote, strict := p.text[p.pos], []byte{'"'}
	for p.pos++; p.pos < len(p.text) && p.text[p.pos] != '\n' && p.text[p.pos] != '\r'; p.pos++ {
		switch c := p.text[p.pos]; {
		case c == quote:
			p.pos++
			if err := json.Unmarshal(append(strict, '"'), &v.Text); err != nil {
				return v, v.Errorf("%v", err)
			}
			return v, nil
		case c == '\\' && p.pos+1 < len(p.text):
			if p.pos++; p.text[p.pos] != '\'' {
				strict = append(strict, c)
			}
			strict = append(strict, p.text[p.pos])
		case c == '"':
			strict = append(strict, `\"`...)
		case c == '\t':
			strict = append(strict, `\t`...)
		default:
			strict = append(strict, c)
		}
	}
	return v, v.Errorf("this string has no closing quote")
}
