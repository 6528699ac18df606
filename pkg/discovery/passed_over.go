package discovery

import (
	"bytes"
	"os"
	"slices"
)

// PassedOver lists the files that were walked past although Node would run them and they import node:test.
// It reads each candidate, so it is best called beside the run.
func (r *Result) PassedOver() []File {
	if len(r.passedOver) == 0 {
		return nil
	}
	included := make(map[string]bool, len(r.Files))
	for _, f := range r.Files {
		included[f.Real] = true
	}
	return slices.DeleteFunc(sortedUnique(slices.Clone(r.passedOver)), func(f File) bool {
		if included[f.Real] {
			return true
		}
		source, err := os.ReadFile(f.Entry)
		return err != nil || !importsNodeTest(source)
	})
}

// importsNodeTest looks for the quoted specifier after `from`, `import` or `require(`.
func importsNodeTest(source []byte) bool {
	const quotes = "\"'`"
	for {
		before, after, found := bytes.Cut(source, []byte("node:test"))
		if !found {
			return false
		}
		lead := bytes.TrimRight(before, quotes+"( \t\r\n")
		if len(after) > 0 && bytes.ContainsAny(after[:1], quotes) && slices.ContainsFunc(
			[]string{"from", "import", "require"},
			func(word string) bool { return bytes.HasSuffix(lead, []byte(word)) },
		) {
			return true
		}
		source = after
	}
}
