package lexer

import "strings"

// Version is part of the cache key of Exports. Raise it when the same code starts to give other names.
const Version = "exports 1"

// Exports is what a CommonJS module shows of its exports before it runs.
type Exports struct {
	// Names may hold a name that never gets a value; it then imports as undefined.
	Names []string
	// Reexports are the specifiers of the modules whose names this one passes on.
	Reexports []string
}

type exportFinder struct {
	Exports
	seen map[string]bool
	// required maps a variable to the specifier that it was required from.
	required map[string]string
}

// FindExports recognises the assignments that people write and that TypeScript, Babel, esbuild and Rollup emit.
func FindExports(code string) Exports {
	f := exportFinder{seen: map[string]bool{}, required: map[string]string{}}
	s := newScanner(code)
	for t := s.next(); t.kind != end; t = s.next() {
		if t.kind != word {
			continue
		}
		switch t.raw {
		case "__exportStar", "__export", "__reExport", "_export_star":
			f.starCall(*s)
		case "exports":
			if !t.member {
				f.property(*s)
			}
		case "module":
			if ahead := *s; !t.member && ahead.accept(".", "exports") {
				f.property(ahead)
				f.replacement(ahead)
			}
		case "Object":
			f.objectCall(*s)
		case "var", "let", "const":
			f.declaration(*s)
		}
	}
	return f.Exports
}

func (f *exportFinder) add(t token) {
	if name := t.value(); !f.seen[name] {
		f.seen[name] = true
		f.Names = append(f.Names, name)
	}
}

func (s *scanner) acceptExports() bool {
	return s.accept("exports") || s.accept("module", ".", "exports")
}

// acceptRequire consumes require("specifier").
func (s *scanner) acceptRequire() (string, bool) {
	ahead := *s
	if !ahead.accept("require", "(") {
		return "", false
	}
	specifier := ahead.next()
	if specifier.kind != text || !ahead.accept(")") {
		return "", false
	}
	*s = ahead
	return specifier.value(), true
}

// property reads `.name =` or `["name"] =` after the exports object.
func (f *exportFinder) property(s scanner) {
	opener, name := s.next(), s.next()
	if (opener.raw == "." && name.kind == word || opener.raw == "[" && name.kind == text && s.accept("]")) && s.accept("=") {
		f.add(name)
	}
}

// replacement reads `= {…}` or `= require("…")` after module.exports.
func (f *exportFinder) replacement(s scanner) {
	if !s.accept("=") {
		return
	}
	s.accept("exports", "=")
	f.source(&s)
}

// source reads an object literal or a require call whose names become exports.
func (f *exportFinder) source(s *scanner) bool {
	if specifier, ok := s.acceptRequire(); ok {
		f.Reexports = append(f.Reexports, specifier)
		return true
	}
	if !s.accept("{") {
		return false
	}
	for more := true; more; more = s.skipMember() {
		if s.accept("...") {
			if specifier, ok := s.acceptRequire(); ok {
				f.Reexports = append(f.Reexports, specifier)
			}
			continue
		}
		ahead := *s
		ahead.accept("*")
		key := ahead.next()
		if key.raw == "get" || key.raw == "set" || key.raw == "async" {
			ahead.accept("*")
			if name := ahead.next(); name.kind != mark || name.raw == "[" {
				key = name
			}
		}
		if key.kind == word || key.kind == text {
			f.add(key)
		}
	}
	return true
}

// skipMember consumes the rest of an object's member, and says whether a comma ended it.
func (s *scanner) skipMember() bool {
	home, squares := s.open, 0
	for {
		inside := s.open == home
		t := s.next()
		switch {
		case t.kind == end, inside && s.open == home.outer:
			return false
		case !inside || t.kind != mark:
		case t.raw == "[":
			squares++
		case t.raw == "]":
			squares--
		case t.raw == "," && squares == 0:
			return true
		}
	}
}

// objectCall reads Object.defineProperty(exports, "name"), Object.assign(exports, …) and Babel's loop over Object.keys.
func (f *exportFinder) objectCall(s scanner) {
	switch {
	case s.accept(".", "defineProperty", "("):
		if s.acceptExports() && s.accept(",") {
			if name := s.next(); name.kind == text && s.accept(",") {
				f.add(name)
			}
		}
	case s.accept(".", "assign", "("), s.accept(".", "defineProperties", "("):
		for more := s.acceptExports(); more; {
			more = s.accept(",") && f.source(&s)
		}
	case s.accept(".", "keys", "("):
		const loopBody = 400 // bytes in which the loop has to mention exports
		specifier, ok := f.required[s.next().raw]
		if ok && s.accept(")", ".", "forEach") && strings.Contains(s.code[s.pos:min(s.pos+loopBody, len(s.code))], "exports") {
			f.Reexports = append(f.Reexports, specifier)
		}
	}
}

// declaration reads `name = require("…")`, also inside an interop helper's call.
func (f *exportFinder) declaration(s scanner) {
	name := s.next()
	if s.next().raw != "=" {
		return
	}
	s.accept("_interopRequireWildcard", "(")
	if specifier, ok := s.acceptRequire(); ok {
		f.required[name.raw] = specifier
	}
}

// starCall reads the require call among the arguments of a compiler's helper for `export *`.
func (f *exportFinder) starCall(s scanner) {
	s.accept(")") // as in (0, tslib.__exportStar)(…)
	if !s.accept("(") {
		return
	}
	if ahead := s; ahead.next().kind == word && ahead.accept(",") {
		s = ahead
	}
	if specifier, ok := s.acceptRequire(); ok {
		f.Reexports = append(f.Reexports, specifier)
	}
}
