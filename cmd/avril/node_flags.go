package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"avril/pkg/options"
)

// takeNodeFlag reads one of Node's flags from the head of args into p, and returns what follows it.
// Tests start process.execPath as if it were Node, so `avril run` knows the common ones.
func takeNodeFlag(p *options.Program, args []string) (rest []string, known bool, err error) {
	name, value, hasValue := strings.Cut(args[0], "=")
	used := 1
	isPrint := name == "-p" || name == "--print" || name == "-pe"
	if isPrint && len(args) > 1 && (args[1] == "-e" || args[1] == "--eval") {
		used++
	}
	takesValue := isPrint || slices.Contains([]string{"-e", "--eval", "-r", "--require", "--import", "--input-type", "--disable-warning"}, name)
	if !takesValue && !changesNothing(name) {
		return args, false, nil
	}
	if takesValue && !hasValue {
		if used++; len(args) < used {
			return nil, true, fmt.Errorf("%s needs a value", name)
		}
		value = args[used-1]
	}
	switch {
	case isPrint:
		quoted, _ := json.Marshal(value) // a string always has a JSON form
		p.Source = new(fmt.Sprintf("console.log(eval(%s))", quoted))
	case name == "-e" || name == "--eval":
		p.Source = &value
	case name == "-r" || name == "--require":
		p.Require = append(p.Require, value)
	case name == "--import":
		p.Import = append(p.Import, value)
	case name == "--input-type":
		extensions := map[string]string{"module": ".mjs", "commonjs": ".cjs", "module-typescript": ".mts", "commonjs-typescript": ".cts"}
		if p.Extension = extensions[value]; p.Extension == "" {
			return nil, true, fmt.Errorf(`--input-type is "module" or "commonjs", not %q`, value)
		}
	}
	p.NodeFlags = append(p.NodeFlags, args[:used]...)
	return args[used:], true, nil
}

// changesNothing recognises the flags that tune Node or its messages, or turn on what avril always has.
// One that would load or confine the program differently stays unknown, and so is refused.
func changesNothing(name string) bool {
	if strings.Contains(name, "loader") || strings.Contains(name, "permission") || strings.Contains(name, "policy") {
		return false
	}
	prefixes := []string{
		"--experimental-", "--no-experimental-", "--harmony", "--trace-", "--no-warnings", "--no-deprecation",
		"--pending-deprecation", "--enable-source-maps", "--strip-types", "--max-old-space-size", "--max-semi-space-size",
		"--force-node-api-",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
