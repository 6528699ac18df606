// Package bundle holds the builtins' compiled TypeScript, as scripts/bundle archived it:
// lines of "kind name value", an empty line, then the scripts end to end.
package bundle

import (
	_ "embed" // for the archive
	"strconv"
	"strings"
	"sync"
)

// The file's name is the error message of a build in a fresh checkout.
//
//go:embed generated/run-make-to-create-this
var archive string

// Script is the body of a builtin module's function.
type Script struct{ Code, Hash string }

// OpName is the op that scripts call by its index in Index.Ops.
type OpName struct{ Group, Name string }

// Index is the archive's table of contents.
type Index struct {
	Scripts map[string]Script
	// Modules ("node:fs") and Globals ("URL") map to the script that has them.
	Modules, Globals map[string]string
	// GlobalNames is sorted.
	GlobalNames []string
	Ops         []OpName
}

// Contents reads the table once.
var Contents = sync.OnceValue(func() *Index {
	index := &Index{Scripts: make(map[string]Script, 256), Modules: make(map[string]string, 100), Globals: make(map[string]string, 100)}
	table, scripts, _ := strings.Cut(archive, "\n\n")
	for line := range strings.SplitSeq(table, "\n") {
		kind, rest, _ := strings.Cut(line, " ")
		name, value, _ := strings.Cut(rest, " ")
		switch kind {
		case "script": // the value is a hash, then the length in eight hex digits
			size, _ := strconv.ParseUint(value[len(value)-8:], 16, 32)
			index.Scripts[name] = Script{Code: scripts[:size], Hash: value}
			scripts = scripts[size:]
		case "module":
			index.Modules[name] = value
		case "global":
			index.Globals[name] = value
			index.GlobalNames = append(index.GlobalNames, name)
		case "op":
			index.Ops = append(index.Ops, OpName{name, value})
		}
	}
	return index
})

// Types is the TypeScript declarations of the avril: modules, which the archive keeps as a script.
func Types() string { return Contents().Scripts["types"].Code }
