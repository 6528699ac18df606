package main

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// esbuild prints these in one fixed way, at the start of a line.
var (
	importLine  = regexp.MustCompile(`(?m)^import (?:([\w$]+)(?:, | from ))?(?:\* as ([\w$]+) from |\{([^}]*)\} from )?"([^"]+)";$`)
	exportAll   = regexp.MustCompile(`(?m)^export \* from "builtin:([^"]+)";$`)
	exportList  = regexp.MustCompile(`(?m)^export \{([^}]*)\};$`)
	exportValue = regexp.MustCompile(`(?m)^export default `)
	requireShim = regexp.MustCompile(`(?ms)^var __require = .*?^\}\);$`)
	constructor = regexp.MustCompile(`([;{}]\n)( *function (([A-Z][A-Za-z]+)\d)\()`)
	innerClass  = regexp.MustCompile(`\b([\w$]+) = class _([\w$]+)\b`)
)

type binding struct{ from, to string }

func bindings(list string) (all []binding) {
	for item := range strings.SplitSeq(list, ",") {
		if words := strings.Fields(item); len(words) > 0 {
			all = append(all, binding{words[0], words[len(words)-1]})
		}
	}
	return all
}

// toFunctionBody turns imports into constants and exports into a returned object. esbuild's own
// CommonJS output defines a getter for each name, which costs more than most modules' own code.
func toFunctionBody(code string, ops *opTable, module string) (string, error) {
	var head, tail, exports strings.Builder
	var problems []error
	opNamespaces := map[string]string{}
	code = importLine.ReplaceAllStringFunc(code, func(line string) string {
		m := importLine.FindStringSubmatch(line)
		names := bindings(m[3])
		if m[1] != "" {
			names = append(names, binding{"default", m[1]})
		}
		if group, isOps := strings.CutPrefix(m[4], "ops:"); isOps && m[2] != "" {
			opNamespaces[m[2]] = group
			return ""
		}
		problems = append(problems, writeImport(&head, m[4], m[2], names, ops))
		return ""
	})
	for _, namespace := range slices.Sorted(maps.Keys(opNamespaces)) {
		code = inlineOps(&head, code, namespace, opNamespaces[namespace], ops)
	}
	for _, m := range exportAll.FindAllStringSubmatch(code, -1) {
		fmt.Fprintf(&exports, "...$require(%q), ", m[1])
	}
	for _, m := range exportList.FindAllStringSubmatch(code, -1) {
		for _, b := range bindings(m[1]) {
			fmt.Fprintf(&exports, "%s: %s, ", b.to, b.from)
			renamed := regexp.MustCompile(`(?m)^(async )?function\*? ` + regexp.QuoteMeta(b.to) + `\d+\(|\b` + regexp.QuoteMeta(b.to) + `\d+ = (class|function)\b`)
			// No guest sees the core's or the engine's functions, and every file would pay for naming them.
			if module != "harness/engine/engine" && module != "core/core" && b.from != b.to && strings.TrimRight(b.from, "0123456789") == b.to && renamed.MatchString(code) {
				fmt.Fprintf(&tail, "Object.defineProperty(%s, \"name\", { value: %q });\n", b.from, b.to)
			}
		}
	}
	if exportValue.MatchString(code) {
		exports.WriteString("default: $default")
		code = exportValue.ReplaceAllLiteralString(code, "const $default = ")
	}
	for _, pattern := range []*regexp.Regexp{exportAll, exportList, requireShim} {
		code = pattern.ReplaceAllString(code, "")
	}
	code = strings.ReplaceAll(code, `__require("`+moduleScheme, `$require("`)
	if strings.Contains(code, "__require(") {
		problems = append(problems, errors.New("require takes a literal relative path"))
	}
	// esbuild numbers a constructor whose name is taken, which guests would see. Only a declaration has room for a statement above it.
	code = constructor.ReplaceAllStringFunc(code, func(line string) string {
		m := constructor.FindStringSubmatch(line)
		return fmt.Sprintf("%sObject.defineProperty(%s, \"name\", { value: %q });\n%s", m[1], m[3], m[4], m[2])
	})
	// esbuild calls a class that mentions itself _Name, which guests would see.
	for _, m := range innerClass.FindAllStringSubmatch(code, -1) {
		if m[1] == m[2] {
			code = regexp.MustCompile(`\b_`+regexp.QuoteMeta(m[2])+`\b`).ReplaceAllLiteralString(code, m[2])
		}
	}
	prologue := head.String()
	if strings.Contains(prologue, "$awaitOp(") {
		if module == "core/core" {
			prologue = "const $awaitOp = awaitOp;\n" + prologue
		} else {
			prologue = "const $awaitOp = $require(\"core/core\").awaitOp;\n" + prologue
		}
	}
	// Without a prototype the object is born a hash table, which is cheaper than a shape for each name.
	return fmt.Sprintf("\"use strict\";\n%s%s\n%sreturn { __proto__: null, %s};\n", prologue, code, &tail, &exports), errors.Join(problems...)
}

func writeImport(out *strings.Builder, from, namespace string, names []binding, ops *opTable) error {
	if module, ok := strings.CutPrefix(from, moduleScheme); ok {
		if namespace != "" {
			fmt.Fprintf(out, "const %s = $require(%q);\n", namespace, module)
		}
		out.WriteString("const { ")
		for _, b := range names {
			fmt.Fprintf(out, "%s: %s, ", b.from, b.to)
		}
		fmt.Fprintf(out, "} = $require(%q);\n", module)
		return nil
	}
	if from == "natives" {
		if namespace != "" {
			return errors.New("import natives by name")
		}
		for _, b := range names {
			fmt.Fprintf(out, "const %s = $native(%q);\n", b.to, b.from)
		}
		return nil
	}
	group := strings.TrimPrefix(from, "ops:")
	for _, b := range names {
		id := ops.find(group, b.from)
		if id < 0 {
			return fmt.Errorf("%s has no op %s", from, b.from)
		}
		fmt.Fprintf(out, "const %s = %s;\n", b.to, ops.stub(id))
	}
	return nil
}

// inlineOps turns `ops.name(` into the call itself for sync ops, so that loading makes
// no function for each. The namespace keeps the rest of those that the code mentions.
func inlineOps(head *strings.Builder, code, namespace, group string, ops *opTable) string {
	prefix := `([^\w$.]|\.\.\.)` + regexp.QuoteMeta(namespace)
	call := regexp.MustCompile(prefix + `\.(\w+)\(`)
	for before := ""; before != code; { // matches overlap where calls nest
		before = code
		code = call.ReplaceAllStringFunc(code, func(match string) string {
			m := call.FindStringSubmatch(match)
			if id := ops.find(group, m[2]); id >= 0 && !ops.list[id].Async {
				return fmt.Sprintf("%s$call(%d, ", m[1], id)
			}
			return match
		})
	}
	usedWhole := regexp.MustCompile(prefix + `[^\w$.:]`).MatchString(code)
	var members strings.Builder
	for id, o := range ops.list {
		if o.group == group && (usedWhole || strings.Contains(code, namespace+"."+o.Name)) {
			fmt.Fprintf(&members, "%s: %s, ", o.Name, ops.stub(id))
		}
	}
	if members.Len() > 0 {
		fmt.Fprintf(head, "const %s = { %s};\n", namespace, &members)
	}
	return code
}
