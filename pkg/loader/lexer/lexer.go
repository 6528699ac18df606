// Package lexer finds the few facts that the loader needs in JavaScript, without parsing it.
package lexer

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type kind uint8

const (
	end   kind = iota
	word       // a name, keyword or number
	text       // a string, or a template without substitutions
	mark       // punctuation: one character, or one of ... ++ -- =>
	other      // a RegExp, or a piece of a template
)

type token struct {
	kind kind
	// raw is the token as written.
	raw string
	// member says that a word follows a dot.
	member bool
}

// scanner yields tokens. A copy looks ahead without disturbing the original.
type scanner struct {
	code string
	pos  int
	last token
	// operand says that an expression may start here, so that a slash opens a RegExp.
	operand bool
	// open lists the unclosed brackets. It is immutable, so that copies can share it.
	open *bracket
}

type bracket struct {
	outer *bracket
	// template marks "${".
	template bool
	// statement says that a statement may follow the closing bracket, as after "if (…)" or a block.
	statement bool
	// The four kinds of bracket inside this one are made once and used again.
	inner [4]*bracket
}

func newScanner(code string) *scanner {
	return &scanner{code: code, operand: true, open: &bracket{}}
}

func (s *scanner) push(template, statement bool) {
	i := 0
	if template {
		i = 2
	}
	if statement {
		i++
	}
	if s.open.inner[i] == nil {
		s.open.inner[i] = &bracket{outer: s.open, template: template, statement: statement}
	}
	s.open = s.open.inner[i]
}

func (s *scanner) pop() *bracket {
	closed := s.open
	if closed.outer != nil {
		s.open = closed.outer
	}
	return closed
}

// next returns the next token, or one of kind end.
func (s *scanner) next() token {
	s.skipSpace()
	if s.pos >= len(s.code) {
		return token{}
	}
	start, c := s.pos, s.code[s.pos]
	t := token{kind: mark}
	s.pos++
	switch {
	case isWordByte(c) || c == '#':
		s.skipWord(start)
		t.kind, t.member = word, s.last.raw == "."
		s.operand = !t.member && precedesOperand(s.code[start:s.pos])
	case c == '"' || c == '\'':
		s.skipString(c)
		t.kind, s.operand = text, false
	case c == '`':
		t.kind = other
		if s.skipTemplate() {
			t.kind = text
		}
	case c == '}' && s.open.template:
		s.pop()
		s.skipTemplate()
		t.kind = other
	case c == '/' && s.operand && s.skipRegExp():
		t.kind, s.operand = other, false
	default:
		s.punctuation(c)
	}
	s.pos = min(s.pos, len(s.code))
	t.raw = s.code[start:s.pos]
	s.last = t
	return t
}

func (s *scanner) punctuation(c byte) {
	rest, wasOperand := s.code[s.pos:], s.operand
	s.operand = true
	switch c {
	case '(':
		head := s.last.raw
		s.push(false, !s.last.member && (head == "if" || head == "while" || head == "for" || head == "with"))
	case '{':
		switch s.last.raw {
		case "", ";", "{", "}", ")", "=>", "else", "do":
			s.push(false, true)
		default:
			s.push(false, !wasOperand)
		}
	case ')', '}':
		s.operand = s.pop().statement
	case ']':
		s.operand = false
	case '+', '-':
		if rest != "" && rest[0] == c {
			s.pos++
			s.operand = wasOperand
		}
	case '.':
		if strings.HasPrefix(rest, "..") {
			s.pos += 2
		}
	case '=':
		if strings.HasPrefix(rest, ">") {
			s.pos++
		}
	}
}

func precedesOperand(word string) bool {
	switch word {
	case "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw", "case", "do", "else",
		"yield", "await", "default":
		return true
	}
	return false
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c == '\\' || c >= utf8.RuneSelf
}

// wideSpace returns the size of the non-ASCII white space at the front of code, or 0.
func wideSpace(code string) int {
	if r, size := utf8.DecodeRuneInString(code); size > 1 && (unicode.IsSpace(r) || r == 0xFEFF) {
		return size
	}
	return 0
}

func (s *scanner) skipWord(start int) {
	number := s.code[start] >= '0' && s.code[start] <= '9'
	for ; s.pos < len(s.code); s.pos++ {
		c := s.code[s.pos]
		if !isWordByte(c) && (c != '.' || !number) || c >= utf8.RuneSelf && wideSpace(s.code[s.pos:]) > 0 {
			return
		}
	}
}

func (s *scanner) skipSpace() {
	for s.pos < len(s.code) {
		switch c := s.code[s.pos]; {
		case c <= ' ':
			s.pos++
		case c == '/' && strings.HasPrefix(s.code[s.pos:], "//"):
			for s.pos < len(s.code) && s.code[s.pos] != '\n' && s.code[s.pos] != '\r' {
				s.pos++
			}
		case c == '/' && strings.HasPrefix(s.code[s.pos:], "/*"):
			_, rest, _ := strings.Cut(s.code[s.pos+2:], "*/")
			s.pos = len(s.code) - len(rest)
		case c >= utf8.RuneSelf && wideSpace(s.code[s.pos:]) > 0:
			s.pos += wideSpace(s.code[s.pos:])
		default:
			return
		}
	}
}

// skipString stops at the end of the line too, so that a misread quote spoils no more than that.
func (s *scanner) skipString(quote byte) {
	for s.pos < len(s.code) {
		c := s.code[s.pos]
		s.pos++
		if c == quote || c == '\n' {
			return
		}
		if c == '\\' {
			if strings.HasPrefix(s.code[s.pos:], "\r\n") {
				s.pos++
			}
			s.pos++
		}
	}
}

// skipTemplate stops after the closing backtick, and then returns true, or after "${".
func (s *scanner) skipTemplate() bool {
	for s.pos < len(s.code) {
		c := s.code[s.pos]
		s.pos++
		switch {
		case c == '`':
			s.operand = false
			return true
		case c == '\\':
			s.pos++
		case c == '$' && strings.HasPrefix(s.code[s.pos:], "{"):
			s.pos++
			s.push(true, false)
			s.operand = true
			return false
		}
	}
	return false
}

// skipRegExp returns false if the line ends first, which shows that the slash was a division.
func (s *scanner) skipRegExp() bool {
	inClass := false
	for i := s.pos; i < len(s.code) && s.code[i] != '\n'; i++ {
		switch s.code[i] {
		case '\\':
			i++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				s.pos = i + 1
				return true
			}
		}
	}
	return false
}

// accept consumes the tokens if they all come next, and otherwise nothing.
func (s *scanner) accept(tokens ...string) bool {
	ahead := *s
	for _, want := range tokens {
		if ahead.next().raw != want {
			return false
		}
	}
	*s = ahead
	return true
}

// value returns what a word or string stands for, without quotes and escapes.
func (t token) value() string {
	raw := t.raw
	if t.kind == text {
		raw = raw[1:max(len(raw)-1, 1)]
	}
	if !strings.Contains(raw, `\`) {
		return raw
	}
	var units []uint16
	for raw != "" {
		r, size := utf8.DecodeRuneInString(raw)
		if r == '\\' && len(raw) > 1 {
			r, size = unescape(raw)
		}
		raw = raw[size:]
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else if r >= 0 {
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}

// unescape reads the escape at the front of raw. A line continuation is -1.
func unescape(raw string) (r rune, size int) {
	var digits string
	switch {
	case strings.HasPrefix(raw, `\u{`):
		digits, _, _ = strings.Cut(raw[3:], "}")
		size = min(len(digits)+4, len(raw))
	case raw[1] == 'u' && len(raw) >= 6:
		digits, size = raw[2:6], 6
	case raw[1] == 'x' && len(raw) >= 4:
		digits, size = raw[2:4], 4
	case strings.HasPrefix(raw, "\\\r\n"):
		return -1, 3
	case raw[1] == '\n':
		return -1, 2
	}
	if n, err := strconv.ParseUint(digits, 16, 21); err == nil {
		return rune(n), size
	}
	if i := strings.IndexByte("bfnrtv0", raw[1]); i >= 0 {
		return rune("\b\f\n\r\t\v\x00"[i]), 2
	}
	r, size = utf8.DecodeRuneInString(raw[1:])
	return r, size + 1
}
