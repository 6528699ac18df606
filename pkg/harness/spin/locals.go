package spin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"avril/pkg/secret"
	"avril/pkg/v8host"
)

const (
	readings     = 3
	readingGap   = 5 * time.Millisecond
	localsBudget = 250 * time.Millisecond
	maxVariables = 10
	maxFields    = 5
	valueWidth   = 40
)

// variable is a name with its whole value, to compare, and the short form to print.
type variable struct{ name, value, shown string }

// locals reads the spinning frame's variables a few times, and says which of them change.
func (p *Probe) locals(cause string, depth int) string {
	script := p.stacks[0][depth-1].Script
	var all [][]variable
	for began := time.Now(); len(all) < readings && time.Since(began) < localsBudget; time.Sleep(readingGap) {
		reading, ok := readFrame(p, cause, depth, func(frame v8host.CallFrame) []variable { return p.variables(frame, script) })
		if !ok {
			break
		}
		all = append(all, reading)
	}
	if len(all) < 2 {
		return ""
	}
	var unchanged, changing []string
	for _, v := range all[len(all)-1] {
		differs := func(w variable) bool { return w.name == v.name && w.value != v.value }
		seen := 0
		for _, reading := range all {
			if slices.ContainsFunc(reading, func(w variable) bool { return w.name == v.name }) {
				seen++
			}
		}
		if slices.ContainsFunc(slices.Concat(all...), differs) {
			changing = append(changing, v.name+" = "+v.shown)
		} else if seen > 1 {
			unchanged = append(unchanged, v.name+" = "+v.shown)
		}
	}
	return listing("unchanged across samples", unchanged) + listing("changing", changing)
}

func listing(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	if extra := len(items) - maxVariables; extra > 0 {
		items = append(items[:maxVariables], fmt.Sprintf("and %d more", extra))
	}
	return "\n" + title + ": " + strings.Join(items, ", ")
}

type property struct {
	Name string
	// Value is nil for an accessor, and for a variable that the optimiser dropped.
	Value *v8host.RemoteObject
}

func (p *Probe) properties(object v8host.RemoteObject) []property {
	var found struct{ Result, PrivateProperties []property }
	params := map[string]any{"objectId": object.ObjectID, "ownProperties": true, "nonIndexedPropertiesOnly": true}
	if p.Guest.Isolate.Inspect("Runtime.getProperties", params, &found) != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(found.Result, found.PrivateProperties), func(each property) bool { return each.Value == nil })
}

// variables lists the frame's own, and those outer ones and fields that its code mentions.
func (p *Probe) variables(frame v8host.CallFrame, script string) []variable {
	mentioned := p.wordsOf(frame, script)
	var list []variable
	taken, own := map[string]bool{}, true
	add := func(name string, value v8host.RemoteObject) {
		if !taken[name] && len(list) < 4*maxVariables {
			taken[name] = true
			list = append(list, p.expand(name, value, mentioned)...)
		}
	}
	for _, scope := range frame.ScopeChain {
		if scope.Type == "global" {
			continue
		}
		own = own && scope.Type != "closure" && scope.Type != "module"
		for _, each := range p.properties(scope.Object) {
			if own || mentioned[each.Name] {
				add(each.Name, *each.Value)
			}
		}
		own = own && scope.Type != "local"
	}
	if mentioned["this"] {
		add("this", frame.This)
	}
	return list
}

// wordsOf collects the identifiers in the frame's function, or in its whole script at the top level.
func (p *Probe) wordsOf(frame v8host.CallFrame, script string) map[string]bool {
	lines := p.codeLines(script)
	for _, scope := range frame.ScopeChain {
		if from, to := scope.StartLocation.LineNumber, scope.EndLocation.LineNumber; scope.Type == "local" && from <= to && to < len(lines) {
			lines = lines[from : to+1]
			break
		}
	}
	words := map[string]bool{}
	between := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$#", r)
	}
	for word := range strings.FieldsFuncSeq(strings.Join(lines, "\n"), between) {
		words[word] = true
	}
	return words
}

// expand shows an object as those of its fields that are mentioned.
func (p *Probe) expand(name string, value v8host.RemoteObject, mentioned map[string]bool) []variable {
	if value.Subtype != "plain" {
		return p.plain(name, value)
	}
	var fields []variable
	for _, field := range p.properties(value) {
		if mentioned[field.Name] && len(fields) < maxFields {
			fields = append(fields, p.plain(name+"."+field.Name, *field.Value)...)
		}
	}
	return fields
}

// plain shows a primitive or a collection's size. It leaves out what has no short form that could change.
func (p *Probe) plain(name string, value v8host.RemoteObject) []variable {
	v := variable{name: name, value: value.Description}
	switch {
	case value.Type == "string":
		v.value, _ = value.Value.(string)
	case value.Type == "boolean":
		v.value = fmt.Sprint(value.Value)
	case value.Subtype == "null":
		v.value = "null"
	case value.Type == "undefined" || value.Type == "function":
		return nil
	case value.Type == "object" && !slices.Contains([]string{"array", "typedarray", "map", "set"}, value.Subtype):
		return nil
	}
	switch v.shown = shorten(v.value, valueWidth); {
	case p.Secrets.Hides(name, v.value):
		v.shown = secret.Masked
	case value.Type == "string":
		v.shown = strconv.Quote(v.shown)
	}
	return []variable{v}
}
