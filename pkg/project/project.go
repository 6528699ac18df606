// Package project finds the project root and reads its avril.conf.
package project

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"avril/pkg/relaxedjson"
)

// ConfName is the name of a project's configuration file.
const ConfName = "avril.conf"

// Project is a root folder and its configuration. It does not change once found.
type Project struct {
	// Root is the folder of the nearest avril.conf, else of the nearest package.json, else the working directory.
	Root string
	// ConfPath is empty when there is no avril.conf.
	ConfPath string
	// Deps holds the deps entries by package name.
	Deps map[string]Specifier
	// Imports maps specifiers, and prefixes that end in a slash, to absolute URLs.
	Imports map[string]string
	// CompilerOptions is strict JSON, or nil.
	CompilerOptions json.RawMessage

	// scopes holds further Imports for the modules under a URL.
	scopes map[string]map[string]string
}

// Find looks upward from the absolute cwd. A malformed avril.conf gives a *relaxedjson.Error.
func Find(cwd string) (*Project, error) {
	p := new(Project)
	for dir := cwd; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, ConfName)
		data, err := os.ReadFile(path)
		if err == nil {
			p.Root, p.ConfPath = dir, path
			if err := p.parse(data); err != nil {
				return nil, err
			}
			return p, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if p.Root == "" {
			if _, err := os.Stat(filepath.Join(dir, "package.json")); err == nil {
				p.Root = dir
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if p.Root == "" {
		p.Root = cwd
	}
	return p, nil
}

// parse passes over keys that it does not know, such as name and tasks: other tools read them.
func (p *Project) parse(data []byte) error {
	root, err := relaxedjson.Parse(p.ConfPath, data)
	if err != nil {
		return err
	}
	members, err := root.Object("avril.conf")
	if err != nil {
		return err
	}
	base := &url.URL{Scheme: "file", Path: p.ConfPath}
	for _, m := range members {
		switch m.Key.Text {
		case "deps":
			p.Deps, err = parseDeps(m.Value)
		case "imports":
			p.Imports, err = parseImports(m.Value, "imports", base)
		case "scopes":
			p.scopes, err = parseScopes(m.Value, base)
		case "compilerOptions":
			_, err = m.Value.Object("compilerOptions")
			p.CompilerOptions = m.Value.JSON()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func parseDeps(list relaxedjson.Value) (map[string]Specifier, error) {
	const shape = `deps must be a list of strings, such as ["jsr:@std/assert@^1"]`
	if list.Kind != relaxedjson.Array {
		return nil, list.Errorf(shape)
	}
	deps := make(map[string]Specifier, len(list.Items))
	for _, item := range list.Items {
		if item.Kind != relaxedjson.String {
			return nil, item.Errorf(shape)
		}
		dep, err := ParseSpecifier(item.Text)
		if err == nil && dep.Scheme == "jsr" {
			_, err = dep.Versions()
		}
		if err != nil {
			return nil, item.Errorf("%v", err)
		}
		if dep.Subpath != "" {
			return nil, item.Errorf("deps names whole packages: write %q", dep.Package())
		}
		if earlier, ok := deps[dep.Name]; ok && earlier != dep {
			return nil, item.Errorf("%s is already in deps as %q; keep one", dep.Name, earlier.Package())
		}
		deps[dep.Name] = dep
	}
	return deps, nil
}
