package guest

import (
	"fmt"
	"strings"

	"avril/pkg/builtin/bundle"
	"avril/pkg/loader"
	"avril/pkg/op"
	"avril/pkg/v8host"
)

func (l *linker) add(r *record) int {
	l.records = append(l.records, r)
	return len(l.records) - 1
}

// instance is the record that importing m gives.
func (l *linker) instance(m *loader.Module) (*record, error) {
	key := instanceKey{m.URL, m.Format}
	if r := l.imported[key]; r != nil {
		return r, nil
	}
	r, err := l.record(m)
	if err == nil {
		l.imported[key] = r
	}
	return r, err
}

// record compiles this version of a module, once.
func (l *linker) record(m *loader.Module) (*record, error) {
	if r := l.byModule[m]; r != nil {
		return r, nil
	}
	r := &record{module: m, format: m.Format, facade: -1}
	r.id = l.add(r)
	if m.Format == loader.Unknown || m.Format == loader.ESM || m.Format == loader.CommonJS {
		l.mu.Lock()
		l.byName[m.Name] = m
		l.mu.Unlock()
		if err := l.compile(r); err != nil {
			return nil, err
		}
	}
	l.byModule[m] = r
	return r, nil
}

func (l *linker) compile(r *record) error {
	known := r.module.Compiled()
	if known != nil {
		r.format = known.Format
	}
	if r.format != loader.Unknown {
		return l.compileAs(r, r.format, known)
	}
	asScript := l.compileAs(r, loader.CommonJS, nil)
	if asScript == nil {
		return nil
	}
	asModule := l.compileAs(r, loader.ESM, nil)
	if asModule == nil || isModuleSyntax(op.Exception(asScript).Message) {
		return asModule
	}
	return asScript
}

// isModuleSyntax recognises what V8 says of a module's syntax in a function.
func isModuleSyntax(message string) bool {
	for _, sign := range [...]string{"outside a module", "'export'", "await is only valid", "has already been declared"} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}

func (l *linker) compileAs(r *record, format loader.Format, known *loader.Compiled) error {
	m := r.module
	script := v8host.Script{ID: r.id, Kind: v8host.Module, Name: m.Name, Code: m.Code, ListRequests: known == nil}
	script.Eager = m == l.testFile
	switch format {
	case loader.CommonJS:
		script.Kind = v8host.CommonJS
	case loader.Builtin:
		script.Kind = v8host.Builtin
	}
	if known != nil {
		script.Cache = known.CodeCache
	}
	requests, usedCache, err := l.guest.Isolate.Compile(script)
	if err != nil {
		return err
	}
	if known == nil {
		known = &loader.Compiled{Format: format}
		for _, q := range requests {
			known.Requests = append(known.Requests, loader.Request{Specifier: q.Specifier, Type: q.Type, Line: q.Line, Column: q.Column})
		}
	}
	// Forgetting a cache that V8 refused has a new one made.
	if !usedCache && (script.Cache != nil || m.Compiled() == nil) {
		m.SetCompiled(&loader.Compiled{Format: format, Requests: known.Requests})
	}
	l.count(r, script.Cache, usedCache)
	r.format, r.requests, r.unsaved = format, known.Requests, !usedCache
	return nil
}

func (l *linker) Builtin(name string) (int, error) {
	script, ok := bundle.Contents().Scripts[name]
	if !ok {
		return 0, fmt.Errorf("this build has no builtin %q", name)
	}
	r := &record{module: l.guest.runtime.Loader.Builtin("avril:"+name, script.Code, script.Hash)}
	r.id = l.add(r)
	return r.id, l.compileAs(r, loader.Builtin, r.module.Compiled())
}

func (l *linker) saveCode() {
	for _, r := range l.records {
		if !r.unsaved {
			continue
		}
		r.unsaved = false
		if known := r.module.Compiled(); known == nil || known.CodeCache == nil {
			r.module.SetCompiled(&loader.Compiled{Format: r.format, Requests: r.requests, CodeCache: l.codeCache(r)})
		}
	}
}
