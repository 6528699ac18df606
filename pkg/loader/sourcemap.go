package loader

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"avril/pkg/capability"
	"avril/pkg/loader/lexer"
	"avril/pkg/loader/resolve"
	"avril/pkg/stack"
)

// SourceMap returns the map from a module's Code to its sources, or nil if it needs none.
// A map that is broken, or that the session may not read, counts as absent.
func (s *Session) SourceMap(m *Module) *stack.Map {
	s.mu.Lock()
	known, ok := s.maps[m]
	s.mu.Unlock()
	if ok {
		return known
	}
	found := s.ownMap(m)
	if m.Transformed() {
		compiled := func() *stack.Map {
			// esbuild's mappings always parse.
			parsed, _ := stack.Compiled(m.place(), m.mappings, found)
			return parsed
		}
		if found == nil {
			found = m.sourceMap.get(compiled)
		} else {
			found = compiled()
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.maps == nil {
		s.maps = map[*Module]*stack.Map{}
	}
	s.maps[m] = found
	return found
}

// ownMap follows a module's sourceMappingURL. A remote module's map must be inline: nothing is fetched for a stack.
func (s *Session) ownMap(m *Module) *stack.Map {
	if m.Format != Unknown && m.Format != ESM && m.Format != CommonJS {
		return nil
	}
	reference := lexer.SourceMappingURL(m.source)
	if schemeOf(reference) == "data" {
		return m.inlineMap.get(func() *stack.Map {
			_, text, _ := decodeData(reference)
			parsed, _ := parseMap(m.place(), text)
			return parsed
		})
	}
	if reference == "" || m.Path == "" {
		return nil
	}
	// Tools write the file's name there both encoded and as it is.
	files := s.loader.current().files
	path := locate(m.Path, reference)
	if files.Stat(path).Kind != resolve.File {
		path, _ = cutSuffix(reference)
		path = resolve.Join(m.base(), resolve.Unescape(path))
	}
	if path = files.Real(filepath.Clean(path)); !s.mayReadMap(m, path) {
		return nil
	}
	s.note(nil, []string{path})
	parsed, _ := resolve.Parsed(files, path, parseMap)
	return parsed
}

// mayReadMap lets a module's own name + ".map" come with the module. Any other file takes the authority to read it.
func (s *Session) mayReadMap(m *Module, path string) bool {
	_, err := s.caps.CheckPath(capability.Read, path, true)
	return err == nil || path == m.Path+".map" && s.caps.CheckImport(path, true) == nil
}

func parseMap(place, text string) (*stack.Map, error) {
	// Some servers put a line in front of a map that keeps it from running as a script.
	text = strings.TrimPrefix(strings.TrimPrefix(text, "\uFEFF"), ")]}'")
	return stack.Parse(bytesOf(text), func(source string) string { return locate(place, source) })
}

// locate resolves a reference in or to a source map against the path or URL that holds it.
func locate(place, reference string) string {
	if !filepath.IsAbs(place) {
		if base, err := url.Parse(place); err == nil && base.Host != "" {
			if resolved, err := base.Parse(reference); err == nil {
				return resolved.String()
			}
		}
		return reference
	}
	switch schemeOf(reference) {
	case "":
		path := resolve.Join(filepath.Dir(place), reference)
		if decoded := resolve.Join(filepath.Dir(place), resolve.Unescape(reference)); decoded != path {
			if _, err := os.Lstat(path); err != nil {
				return decoded
			}
		}
		return path
	case "file":
		if part, err := filePart(reference); err == nil {
			return filepath.Clean(resolve.Unescape(part))
		}
	}
	return reference
}

// SourceText returns the text of a file that a stack names, for showing a line of it. A source map can name any file,
// so one that the session has not loaded takes the authority to read it.
func (s *Session) SourceText(pathOrURL string) (string, bool) {
	s.mu.Lock()
	for m := range s.modules {
		if (m.Name == pathOrURL || m.Path == pathOrURL) && m.Format != Bytes {
			s.mu.Unlock()
			return m.source, true
		}
	}
	s.mu.Unlock()
	if !filepath.IsAbs(pathOrURL) || !isCode(filepath.Ext(pathOrURL)) {
		return "", false
	}
	path, err := s.caps.CheckPath(capability.Read, pathOrURL, true)
	if err != nil {
		return "", false
	}
	text, err := resolve.ReadFile(path)
	return strings.TrimPrefix(text, "\uFEFF"), err == nil
}
