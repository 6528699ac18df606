package tsconfig

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"avril/pkg/loader/resolve"
	"avril/pkg/relaxedjson"
)

// file is one tsconfig.json as written, or several merged.
type file struct {
	options map[string]option
	extends []relaxedjson.Value
	// references lists the projects of a file that holds no sources of its own, as Vite's templates write it.
	references []string
	// include holds the folders and files that "include" starts from. It is nil when that is absent.
	include []string
}

// option is a compiler option with the folder that its paths start from.
type option struct {
	relaxedjson.Value
	dir string
}

func parse(path, text string) (*file, error) {
	root, err := relaxedjson.Parse(path, []byte(text))
	if err != nil {
		return nil, err
	}
	f, dir, empty := &file{options: map[string]option{}}, filepath.Dir(path), false
	// As in tsc, a repeated key's last value counts.
	for _, m := range root.Members {
		switch m.Key.Text {
		case "compilerOptions":
			for _, o := range m.Value.Members {
				f.options[o.Key.Text] = option{o.Value, dir}
			}
		case "extends":
			if f.extends = m.Value.Items; m.Value.Kind == relaxedjson.String {
				f.extends = []relaxedjson.Value{m.Value}
			}
		case "files":
			empty = len(m.Value.Items) == 0
		case "include":
			f.include = []string{}
			for _, pattern := range m.Value.Items {
				fixed, _, _ := strings.Cut(pattern.Text, "*")
				f.include = append(f.include, filepath.Join(dir, fixed))
			}
		case "references":
			for _, reference := range m.Value.Items {
				for _, field := range reference.Members {
					if field.Key.Text == "path" {
						f.references = append(f.references, filepath.Join(dir, field.Value.Text))
					}
				}
			}
		}
	}
	if !empty || len(f.include) > 0 {
		f.references = nil
	}
	return f, nil
}

// merged reads the file at path over those that it extends. chain holds the files that led to it.
func merged(s *resolve.Search, path string, chain []string) (*file, error) {
	s.Consulted = append(s.Consulted, path)
	own, err := resolve.Parsed(s.View, path, parse)
	if err != nil || len(own.extends) == 0 {
		return own, err
	}
	all := &file{options: map[string]option{}, references: own.references, include: own.include}
	chain = append(chain, s.Real(path))
	for _, name := range own.extends {
		basePath, installed := locate(s, filepath.Dir(s.Real(path)), name.Text)
		switch {
		case !installed:
			// Published packages keep their tsconfig.json and lose the development dependency that it extends.
			continue
		case basePath == "":
			return nil, name.Errorf("cannot find %q, which this file extends", name.Text)
		case slices.Contains(chain, s.Real(basePath)):
			return nil, name.Errorf("%q extends this file in turn", name.Text)
		}
		base, err := merged(s, basePath, chain)
		if err != nil {
			return nil, err
		}
		maps.Copy(all.options, base.options)
		if own.include == nil && base.include != nil {
			all.include = base.include
		}
	}
	maps.Copy(all.options, own.options)
	return all, nil
}

// locate finds the file that "extends" names, or returns "". installed is false if it is in a package that is absent.
func locate(s *resolve.Search, dir, name string) (path string, installed bool) {
	if resolve.IsPath(name) {
		return configAt(s, resolve.Join(dir, name)), true
	}
	if found, _, err := s.Package(dir, name); err == nil && filepath.Ext(found) == ".json" {
		return found, true
	}
	packageName, rest := resolve.SplitPackage(name)
	for _, modules := range resolve.ModuleDirs(dir) {
		root := filepath.Join(modules, packageName)
		if s.Stat(root).Kind != resolve.Directory {
			continue
		}
		if manifest, _ := s.Manifest(root); rest == "" && manifest != nil {
			rest = manifest.TSConfig
		}
		return configAt(s, filepath.Join(root, rest)), true
	}
	return "", false
}

func configAt(s *resolve.Search, path string) string {
	for _, candidate := range [...]string{path, path + ".json", filepath.Join(path, fileName)} {
		if s.Stat(candidate).Kind == resolve.File {
			return candidate
		}
	}
	s.Consulted = append(s.Consulted, path)
	return ""
}

// project picks, among a file's references, the one whose sources are in dir.
func (f *file) project(s *resolve.Search, dir string) (*file, error) {
	best := f
	for _, reference := range f.references {
		path := configAt(s, reference)
		if path == "" {
			continue
		}
		candidate, err := merged(s, path, nil)
		if err != nil {
			return nil, err
		}
		include := candidate.include
		if include == nil {
			include = []string{filepath.Dir(path)}
		}
		if slices.ContainsFunc(include, func(top string) bool { return strings.HasPrefix(dir+"/", top+"/") }) {
			return candidate, nil
		}
		if best == f && filepath.Dir(path) == filepath.Dir(reference) && len(f.options) == 0 {
			best = candidate
		}
	}
	return best, nil
}
