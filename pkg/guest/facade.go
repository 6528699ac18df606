package guest

import (
	"slices"
	"strings"
	"sync"

	"avril/pkg/builtin/bundle"
	"avril/pkg/loader"
)

// facade is the id of the ES module that an import of r gets. via is nil for an entry.
func (l *linker) facade(r *record, via *edge) (int, error) {
	switch {
	case r.format == loader.ESM:
		return r.id, nil
	case r.format == loader.Builtin:
		return l.builtinFacade(r, via)
	case r.facade >= 0:
		return r.facade, nil
	}
	exports, script, function := []string{"default"}, "core/modules", "dataValue"
	if r.format == loader.CommonJS {
		exports = slices.Concat(exports, []string{"module.exports"}, l.session.ExportNames(r.module))
		slices.Sort(exports)
		exports, script, function = slices.Compact(exports), "module/require", "importCommonJS"
	}
	r.facade = l.add(r)
	return r.facade, l.guest.Isolate.Synthetic(r.facade, r.module.Name, exports, script, function, r.id)
}

// builtinFacade leaves out the getters that the import cannot name, such as fs.promises,
// since exporting one would load what is behind it.
func (l *linker) builtinFacade(r *record, via *edge) (int, error) {
	script := bundle.Contents().Modules[r.module.URL]
	if r.names == nil {
		if err := l.guest.Isolate.Call("builtinNames", &r.names, script); err != nil {
			return 0, err
		}
	}
	clause := sync.OnceValues(func() (string, bool) { return importClause(via) })
	named := func(name string) bool {
		text, all := clause()
		return all || strings.Contains(text, name)
	}
	var exports []string
	for name, lazy := range r.names {
		if !lazy || named(name) {
			exports = append(exports, name)
		}
	}
	slices.Sort(exports)
	key := script + " " + strings.Join(exports, " ")
	id, made := l.builtins[key]
	if made {
		return id, nil
	}
	id = l.add(r)
	l.builtins[key] = id
	return id, l.guest.Isolate.Synthetic(id, r.module.URL, exports, "core/core", "publicValue", script)
}

// importClause is text that holds every name that the import takes, or else all is true.
// V8 merges a module's imports of one specifier, so it runs to the specifier's last mention.
func importClause(via *edge) (text string, all bool) {
	if via == nil || via.request.Mode != loader.Static {
		return "", true
	}
	code := via.from.Code
	end := 0
	for { // several times as fast as LastIndex
		at := strings.Index(code[end:], via.request.Specifier)
		if at < 0 {
			break
		}
		end += at + 1
	}
	if end == 0 {
		return "", true
	}
	for rest, found := code[:end], true; found; {
		_, rest, found = strings.Cut(rest, "*")
		after := strings.TrimLeft(rest, " \t\r\n")
		if found && (strings.HasPrefix(after, "as") || strings.HasPrefix(after, "from") || strings.HasPrefix(after, "/*")) {
			return "", true
		}
	}
	return code[:end], false
}
