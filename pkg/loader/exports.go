package loader

import (
	"crypto/sha256"
	"encoding/json"

	"avril/pkg/loader/lexer"
)

// ExportNames returns the names that an ES import sees on a CommonJS module, besides "default".
func (s *Session) ExportNames(m *Module) []string {
	var names []string
	seen, visited := map[string]bool{"default": true}, map[*Module]bool{}
	var visit func(*Module)
	visit = func(m *Module) {
		if visited[m] || m.Format != CommonJS && m.Format != Unknown {
			return
		}
		visited[m] = true
		exports := m.exports.get(m.findExports)
		for _, name := range exports.Names {
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
		for _, specifier := range exports.Reexports {
			// If it cannot be loaded, the require call will say why when it runs.
			if other, err := s.Import(m, Request{Specifier: specifier, Mode: Require}); err == nil {
				visit(other)
			}
		}
	}
	visit(m)
	return names
}

// worthCaching is the size from which reading a module's exports from disk beats scanning for them.
const worthCaching = 64 << 10

func (m *Module) findExports() (exports lexer.Exports) {
	if len(m.Code) < worthCaching {
		return lexer.FindExports(m.Code)
	}
	key := sha256.Sum256(append([]byte(lexer.Version), m.key[:]...))
	if fields := m.cache.Get(key); len(fields) == 1 && json.Unmarshal(fields[0], &exports) == nil {
		return exports
	}
	exports = lexer.FindExports(m.Code)
	if data, err := json.Marshal(exports); err == nil {
		m.cache.Put(key, data)
	}
	return exports
}
