package resolve

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// ErrNotFound says that no file matches, and ErrNoPackage that not even the package is there.
var (
	ErrNotFound  = errors.New("module not found")
	ErrNoPackage = fmt.Errorf("%w: no such package", ErrNotFound)
)

// Error is a failure that Node has a code for.
type Error struct{ Code, Message string }

func (e *Error) Error() string { return e.Message }

// Search is the resolving of one specifier. The paths that it returns may still hold links.
type Search struct {
	*View
	// Require picks the "require" condition over "import".
	Require bool
	// TypeScript says that the importer is TypeScript, whose own kind of file is then tried first.
	TypeScript bool
	// Conditions are matched besides the standard ones.
	Conditions []string
	// GlobalDirs are searched after every node_modules.
	GlobalDirs []string
	// Consulted collects the files whose presence or content decided the answer.
	Consulted []string
}

func (s *Search) isFile(path string) bool {
	kind := s.Stat(path).Kind
	if kind != Directory {
		s.Consulted = append(s.Consulted, path)
	}
	return kind == File
}

// exact finds path itself, or the TypeScript file that compiles to it.
func (s *Search) exact(path string) (string, bool) {
	if s.isFile(path) {
		return path, true
	}
	var sources []string
	extension := filepath.Ext(path)
	switch extension {
	case ".js":
		sources = []string{".ts", ".tsx", ".jsx"}
	case ".jsx":
		sources = []string{".tsx"}
	case ".mjs":
		sources = []string{".mts"}
	case ".cjs":
		sources = []string{".cts"}
	}
	return s.withAny(strings.TrimSuffix(path, extension), sources)
}

func (s *Search) withAny(path string, extensions []string) (string, bool) {
	for _, extension := range extensions {
		if s.isFile(path + extension) {
			return path + extension, true
		}
	}
	return "", false
}

func (s *Search) withExtension(path string) (string, bool) {
	extensions := []string{".js", ".json", ".node", ".ts", ".tsx", ".jsx", ".mjs", ".mts", ".cjs", ".cts"}
	if s.TypeScript && !strings.Contains(path, "/node_modules/") {
		extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".node"}
	}
	return s.withAny(path, extensions)
}

func (s *Search) asFile(path string) (string, bool) {
	if found, ok := s.exact(path); ok {
		return found, true
	}
	return s.withExtension(path)
}

// Path finds the module at an absolute path: a file, a file with an extension added, or a folder's main or index.
// A final slash asks for the folder alone.
func (s *Search) Path(path string) (string, error) {
	folder := strings.HasSuffix(path, "/")
	path = filepath.Clean(path)
	if !folder {
		if found, ok := s.asFile(path); ok {
			return found, nil
		}
	}
	if s.Stat(path).Kind != Directory {
		return "", ErrNotFound
	}
	manifest, err := s.Manifest(path)
	if err != nil {
		return "", err
	}
	if manifest != nil && manifest.main != "" {
		main := filepath.Join(path, manifest.main)
		if found, ok := s.asFile(main); ok {
			return found, nil
		}
		if found, ok := s.withExtension(filepath.Join(main, "index")); ok {
			return found, nil
		}
	}
	if found, ok := s.withExtension(filepath.Join(path, "index")); ok {
		return found, nil
	}
	return "", ErrNotFound
}

// Join puts a relative specifier under dir, and keeps the final slash of one that can only mean a folder.
func Join(dir, specifier string) string {
	path := filepath.Clean(specifier)
	if !filepath.IsAbs(specifier) {
		path = filepath.Join(dir, specifier)
	}
	if last := specifier[strings.LastIndexByte(specifier, '/')+1:]; last == "" || last == "." || last == ".." {
		return path + "/"
	}
	return path
}

// IsPath tells relative and absolute specifiers from bare ones and URLs.
func IsPath(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return specifier != "" && (first == "" || first == "." || first == "..")
}

// Manifest returns dir's package.json, or nil.
func (s *Search) Manifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, "package.json")
	if !s.isFile(path) {
		return nil, nil
	}
	return Parsed(s.View, path, parseManifest)
}

// Scope returns the package.json that governs the files in dir, or nil.
func (s *Search) Scope(dir string) (*Manifest, error) {
	path := s.Nearest(dir, "package.json")
	if path == "" {
		return nil, nil
	}
	s.Consulted = append(s.Consulted, path)
	return Parsed(s.View, path, parseManifest)
}

// SplitPackage splits a bare specifier into the package's name and the rest, which is empty or starts with a slash.
func SplitPackage(specifier string) (name, rest string) {
	start := 0
	if strings.HasPrefix(specifier, "@") {
		start = strings.IndexByte(specifier, '/') + 1
	}
	if slash := strings.IndexByte(specifier[start:], '/'); slash >= 0 {
		return specifier[:start+slash], specifier[start+slash:]
	}
	return specifier, ""
}

// ModuleDirs lists the node_modules folders that a file in dir can see, nearest first.
func ModuleDirs(dir string) (dirs []string) {
	for {
		if filepath.Base(dir) != "node_modules" {
			dirs = append(dirs, filepath.Join(dir, "node_modules"))
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return dirs
		}
		dir = parent
	}
}

// Package resolves a bare specifier from dir. It also returns the folder of the package that answered.
func (s *Search) Package(dir, specifier string) (path, root string, err error) {
	name, rest := SplitPackage(specifier)
	self, err := s.Scope(dir)
	if err != nil {
		return "", "", err
	}
	if self != nil && self.Name == name && self.exports != nil {
		path, err = s.exports(self, "."+rest)
		return path, self.Dir(), err
	}
	missing := ErrNoPackage
	for _, modules := range append(ModuleDirs(dir), s.GlobalDirs...) {
		if s.Stat(modules).Kind != Directory {
			continue
		}
		root = filepath.Join(modules, name)
		if s.Stat(root).Kind == Directory {
			missing = ErrNotFound
			manifest, err := s.Manifest(root)
			if err != nil {
				return "", "", err
			}
			if manifest != nil && manifest.exports != nil {
				path, err = s.exports(manifest, "."+rest)
				return path, root, err
			}
		}
		if path, err = s.Path(Join(modules, specifier)); !errors.Is(err, ErrNotFound) {
			return path, root, err
		}
	}
	return "", "", missing
}
