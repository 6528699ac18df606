package transform

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"avril/pkg/stack"
)

// restoreNames undoes esbuild's renaming of names that shadow another ("total" becomes "total2"), which would show in
// function names, error messages, stacks and a hung test's locals. Spaces take the place of the digits, so the source
// map stays right. Where esbuild only removed types, the result is the program as written. A name stays renamed if
// code that esbuild added could depend on it.
func restoreNames(out output, o Options) string {
	if movesCode(out.Code, o) {
		return out.Code
	}
	code := []byte(out.Code)
	// A name is restored in all its places or in none.
	type renaming struct {
		name   string
		places []int
	}
	renamings := map[string]*renaming{}
	eachNamed(out, func(offset int, name string) {
		written := wordAt(out.Code, offset)
		if !isNumbered(written, name) {
			return
		}
		if renamings[written] == nil {
			renamings[written] = &renaming{name: name}
		}
		if r := renamings[written]; len(r.places) == 0 || r.places[len(r.places)-1] != offset {
			r.places = append(r.places, offset)
		}
	})
	kept := generatedNames(out.Code)
	for written, count := range countWords(out.Code, func(word string) bool { return renamings[word] != nil }) {
		if r := renamings[written]; count != len(r.places) || r.name[0] == '_' {
			kept[r.name] = true
		}
	}
	for written, r := range renamings {
		if kept[r.name] || kept[unnumbered(r.name)] {
			continue
		}
		for _, offset := range r.places {
			copy(code[offset+len(r.name):], strings.Repeat(" ", len(written)-len(r.name)))
		}
	}
	return string(code)
}

// movesCode says whether esbuild may have put expressions into another scope, or added helpers that read globals.
func movesCode(code string, o Options) bool {
	lowersFields := strings.Contains(o.TSConfig, `"useDefineForClassFields":false`) && strings.Contains(code, "constructor(")
	return lowersFields || strings.Contains(code, "var __decorat") || strings.Contains(code, "var __private")
}

// generatedNames returns the names that esbuild's own additions use: helpers' globals, JSX functions,
// the parameters of enums and namespaces, and the copies of functions that sloppy mode hoists out of blocks.
func generatedNames(code string) map[string]bool {
	names := map[string]bool{}
	for _, name := range [...]string{
		"Object", "Symbol", "Promise", "Error", "TypeError", "SuppressedError", "Reflect", "NaN", "Infinity", "undefined",
		"require", "module", "exports", "jsx", "jsxs", "jsxDEV", "Fragment", "createElement",
	} {
		names[name] = true
	}
	for line := range strings.SplitSeq(code, "\n") {
		line = strings.TrimLeft(line, " ")
		if closing, ok := strings.CutPrefix(line, "})("); ok && strings.Contains(closing, " || ") {
			names[unnumbered(wordAt(closing, 0))] = true
		} else if hoisted, ok := strings.CutPrefix(line, "var "); ok {
			name := wordAt(hoisted, 0)
			if value, ok := strings.CutPrefix(hoisted[len(name):], " = "); ok && unnumbered(wordAt(value, 0)) == unnumbered(name) {
				names[unnumbered(name)] = true
			}
		}
	}
	return names
}

// namesFunction says whether a name that is still numbered may have become a function's or a class's.
func namesFunction(out output) (found bool) {
	eachNamed(out, func(offset int, name string) {
		written := wordAt(out.Code, offset)
		if !isNumbered(written, name) {
			return
		}
		for _, keyword := range [...]string{"function ", "function* ", "class "} {
			found = found || strings.HasSuffix(out.Code[:offset], keyword)
		}
		for _, start := range [...]string{" = (", " = async ", " = function", " = class "} {
			found = found || strings.HasPrefix(out.Code[offset+len(written):], start)
		}
	})
	return found
}

// eachNamed visits the places in the code that the source map gives an original name.
func eachNamed(out output, visit func(offset int, name string)) {
	lineStart, name := 0, 0
	for segments := range strings.SplitSeq(out.Mappings, ";") {
		offset, reached, column := lineStart, 0, 0
		for segment := range strings.SplitSeq(segments, ",") {
			var fields [5]int
			count := 0
			for ok := true; ok && segment != "" && count < len(fields); count++ {
				fields[count], segment, ok = stack.ReadVLQ(segment)
			}
			if column += fields[0]; count < len(fields) {
				continue
			}
			for reached < column && offset < len(out.Code) {
				r, size := utf8.DecodeRuneInString(out.Code[offset:])
				offset, reached = offset+size, reached+utf16.RuneLen(r)
			}
			name += fields[4]
			visit(offset, out.renamed[name])
		}
		length := strings.IndexAny(out.Code[lineStart:], "\n\r\u2028\u2029")
		if length < 0 {
			return
		}
		_, size := utf8.DecodeRuneInString(out.Code[lineStart+length:])
		lineStart += length + size
	}
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func wordAt(code string, offset int) string {
	end := offset
	for end < len(code) && isWordByte(code[end]) {
		end++
	}
	return code[offset:end]
}

func countWords(code string, wanted func(string) bool) map[string]int {
	counts := map[string]int{}
	for i := 0; i < len(code); i++ {
		word := wordAt(code, i)
		if i += len(word); wanted(word) {
			counts[word]++
		}
	}
	return counts
}

func unnumbered(word string) string { return strings.TrimRight(word, "0123456789") }

func isNumbered(written, name string) bool {
	digits, ok := strings.CutPrefix(written, name)
	return ok && name != "" && digits != "" && unnumbered(digits) == ""
}
