package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"avril/pkg/builtin"
	"avril/pkg/op"
)

type groupedOp struct {
	group string
	op.Op
}

// opTable numbers the ops. The archive carries the numbering, so the two sides cannot drift.
type opTable struct{ list []groupedOp }

func loadOps() *opTable {
	table := &opTable{}
	groups := builtin.Groups()
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		for _, o := range groups[group]() {
			table.list = append(table.list, groupedOp{group, o})
		}
	}
	return table
}

func (t *opTable) find(group, name string) int {
	return slices.IndexFunc(t.list, func(o groupedOp) bool { return o.group == group && o.Name == name })
}

// stub is the JavaScript function that calls op id.
func (t *opTable) stub(id int) string {
	var params []string
	for i := range t.list[id].Params() {
		params = append(params, fmt.Sprint("a", i))
	}
	call := fmt.Sprintf("$call(%s)", strings.Join(append([]string{fmt.Sprint(id)}, params...), ", "))
	if t.list[id].Async {
		call = "$awaitOp(" + call + ")"
	}
	return fmt.Sprintf("(%s) => %s", strings.Join(params, ", "), call)
}

func (t *opTable) declarations() []byte {
	out := "// Generated from the Go ops by scripts/bundle.\n"
	for _, group := range slices.Sorted(maps.Keys(builtin.Groups())) {
		out += t.declareGroup(group, "ops:"+group, true)
	}
	return []byte(out)
}

func (t *opTable) declareGroup(group, module string, withFunctions bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "declare module %q {\n", module)
	types := typeNames{}
	for _, o := range t.list {
		if o.group != group {
			continue
		}
		if signature := types.signature(&o.Op); withFunctions {
			fmt.Fprintf(&out, "  export function %s;\n", signature)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		fmt.Fprintf(&out, "  export interface %s %s\n", name, types[name])
	}
	return out.String() + "}\n"
}

// typeNames collects the named structs that a group mentions.
type typeNames map[string]string

func (n typeNames) signature(o *op.Op) string {
	params := o.Params()
	required := len(params)
	for required > 0 && params[required-1].Kind() == reflect.Pointer {
		required--
	}
	var list []string
	for i, param := range params {
		optional := ""
		if i >= required {
			optional = "?"
		}
		list = append(list, fmt.Sprintf("a%d%s: %s", i, optional, n.of(param, true)))
	}
	result := "void"
	if o.Result() != nil {
		result = n.of(o.Result(), false)
	}
	if o.Async {
		result = "Promise<" + result + ">"
	}
	return fmt.Sprintf("%s(%s): %s", o.Name, strings.Join(list, ", "), result)
}

// of names t as an argument (in) or as a result.
func (n typeNames) of(t reflect.Type, in bool) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[op.BigInt]():
		return "bigint"
	case t == reflect.TypeFor[op.Floats]():
		return "Float64Array"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "string"
	case kind == reflect.Interface:
		return "unknown"
	case kind == reflect.Pointer && in:
		return n.of(t.Elem(), in) + " | null | undefined"
	case kind == reflect.Pointer:
		return n.of(t.Elem(), in) + " | null"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && in:
		return "ArrayBufferView | ArrayBufferLike | string | null | undefined"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "Uint8Array<ArrayBuffer>"
	case (kind == reflect.Slice || kind == reflect.Array) && in:
		return "readonly (" + n.of(t.Elem(), in) + ")[]"
	case kind == reflect.Slice || kind == reflect.Array:
		return "(" + n.of(t.Elem(), in) + ")[]"
	case kind == reflect.Map:
		return "Record<string, " + n.of(t.Elem(), in) + ">"
	case kind == reflect.Struct:
		return n.record(t, in)
	}
	return "number"
}

// record declares a struct. As an argument it is NameIn, and every field may be left out.
func (n typeNames) record(t reflect.Type, in bool) string {
	name := t.Name()
	if name == "Error" {
		name = "Exception"
	}
	if name != "" && in {
		name += "In"
	}
	if _, known := n[name]; known {
		return name
	}
	if name != "" {
		n[name] = ""
	}
	body := "{ "
	for _, f := range op.Fields(t) {
		field, optional := t.Field(f.Index).Type, ""
		if in || f.Optional {
			optional = "?"
		}
		if !in && field.Kind() == reflect.Pointer {
			field = field.Elem()
		}
		body += fmt.Sprintf("%q%s: %s; ", f.Name, optional, n.of(field, in))
	}
	if name == "" {
		return body + "}"
	}
	n[name] = body + "}"
	return name
}
