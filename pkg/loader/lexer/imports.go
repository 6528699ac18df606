package lexer

import "strings"

// Literals returns the specifiers that code passes to import() or require() as whole string literals.
// computed says that it may load others too: it passes something else, or gives require another name.
func Literals(code string) (found map[string]bool, computed bool) {
	found = map[string]bool{}
	s := newScanner(code)
	for t := s.next(); t.kind != end; t = s.next() {
		// Bundlers and users of createRequire call it __require, nodeRequire, require$1 and so on.
		loads := t.raw == "import" && !t.member || t.kind == word && strings.Contains(t.raw, "equire")
		if !loads {
			continue
		}
		ahead := *s
		if ahead.accept("=") && strings.Contains(ahead.next().raw, "createRequire") {
			*s = ahead
			continue
		}
		if ahead = *s; !ahead.accept("(") && !ahead.accept(".", "resolve", "(") {
			continue
		}
		ahead.accept("import", ".", "meta", ".", "url", ")", "(")
		if specifier := ahead.next(); specifier.kind == text && (ahead.accept(")") || ahead.accept(",")) {
			found[specifier.value()] = true
		} else if t.raw == "import" || strings.HasSuffix(strings.TrimRight(t.raw, "$0123456789"), "equire") {
			computed = true
		}
	}
	return found, computed
}

// RespellAttributes replaces one keyword for the attributes of import and export statements with the other:
// "with" and "assert" mean the same, and each V8 version knows only one.
func RespellAttributes(code, from, to string) string {
	if !strings.Contains(code, `" `+from+" {") {
		return code
	}
	var out strings.Builder
	copied := 0
	s := newScanner(code)
	for t := s.next(); t.kind != end; t = s.next() {
		if t.raw != "from" && t.raw != "import" {
			continue
		}
		if ahead := *s; ahead.next().kind == text && ahead.accept(from) {
			out.WriteString(code[copied : ahead.pos-len(from)])
			out.WriteString(to)
			copied = ahead.pos
		}
	}
	return out.String() + code[copied:]
}

// IsModule says whether code has an import or export statement, or uses import.meta.
func IsModule(code string) bool {
	s := newScanner(code)
	for t := s.next(); t.kind != end; t = s.next() {
		if t.member || t.raw != "import" && t.raw != "export" {
			continue
		}
		ahead := *s
		if after := ahead.next().raw; t.raw == "import" && after == "." || s.open.outer == nil && after != "(" {
			return true
		}
	}
	return false
}

// Mentions says whether code has name as a variable or a key, rather than after a dot or inside text.
func Mentions(code, name string) bool {
	s := newScanner(code)
	for t := s.next(); t.kind != end; t = s.next() {
		if t.raw == name && !t.member {
			return true
		}
	}
	return false
}

// SourceMappingURL returns the URL in the last source map comment, if only comments follow it.
func SourceMappingURL(code string) string {
	const key = "# sourceMappingURL="
	at := strings.LastIndex(code, key)
	if at < 2 || code[at-2:at] != "//" && code[at-2:at] != "/*" || newScanner(code[at-2:]).next().kind != end {
		return ""
	}
	url := code[at+len(key):]
	if stop := strings.IndexAny(url, "\r\n"); stop >= 0 {
		url = url[:stop]
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(url), "*/"))
}

// Statements returns the specifiers of code's import and export statements.
func Statements(code string) []string {
	var specifiers []string
	s := newScanner(code)
	for t := s.next(); t.kind != end; t = s.next() {
		if t.member || t.raw != "from" && t.raw != "import" {
			continue
		}
		if ahead := *s; ahead.next().kind == text {
			specifiers = append(specifiers, ahead.last.value())
		}
	}
	return specifiers
}
