package packages

import (
	"encoding/json"
	"path"
	"strings"
)

// prefetch loads a file and all that the registry says it imports, at once and
// in the background, in place of one round trip for each level of imports.
// A failure is remembered, and reported if the file is really imported.
func (s *Store) prefetch(r *release, file string) {
	if _, started := s.prefetched.LoadOrStore(r.filePath(file), true); started {
		return
	}
	go func() { _, _ = s.file(r, file) }()
	var module struct {
		Dependencies []struct{ Type, Kind, Specifier string }
	}
	if json.Unmarshal(r.ModuleGraph2[file], &module) != nil {
		return
	}
	for _, dep := range module.Dependencies {
		switch {
		case dep.Type == "dynamic" || strings.HasSuffix(dep.Kind, "Type"):
			// It may never be loaded.
		case strings.HasPrefix(dep.Specifier, "."):
			s.prefetch(r, path.Join(path.Dir(file), dep.Specifier))
		case strings.HasPrefix(dep.Specifier, "jsr:"):
			go func() {
				if next, err := s.resolve(dep.Specifier); err == nil {
					s.prefetch(next.release, next.file)
				}
			}()
		}
	}
}
