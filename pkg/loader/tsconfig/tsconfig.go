// Package tsconfig reads the parts of a tsconfig.json that change how code runs.
package tsconfig

import (
	"errors"
	"path/filepath"
	"strings"

	"avril/pkg/loader/resolve"
	"avril/pkg/relaxedjson"
)

const fileName = "tsconfig.json"

// Config is a tsconfig.json with all that it extends. The zero value stands for none.
type Config struct {
	// Transform is a tsconfig.json of just the options that shape compiled code, or empty.
	Transform string

	baseURL  string
	patterns []string
	paths    map[string][]string
}

type found struct {
	config    *Config
	consulted []string
	err       error
}

// Nearest returns the configuration of the files in dir, or nil.
func Nearest(s *resolve.Search, dir string) (*Config, error) {
	f := resolve.Remember(s.View, dir, func() (f found) {
		path := s.Nearest(dir, fileName)
		if path == "" {
			return f
		}
		own := &resolve.Search{View: s.View, Require: true, Conditions: []string{"types"}}
		all, err := merged(own, path, nil)
		if err == nil {
			all, err = all.project(own, dir)
		}
		if err == nil {
			f.config = all.config(filepath.Dir(path))
		}
		return found{f.config, own.Consulted, err}
	})
	s.Consulted = append(s.Consulted, f.consulted...)
	return f.config, f.err
}

// FromOptions makes a configuration of the "compilerOptions" that another file, at path, holds.
func FromOptions(path string, options []byte) (*Config, error) {
	f, err := parse(path, `{"compilerOptions":`+string(options)+"}")
	if err != nil {
		return nil, err
	}
	return f.config(filepath.Dir(path)), nil
}

func (f *file) config(dir string) *Config {
	c := &Config{Transform: f.transform(), paths: map[string][]string{}}
	absolute := func(from, path string) string {
		return resolve.Join(from, strings.Replace(path, "${configDir}", dir, 1))
	}
	paths := f.options["paths"]
	if base := f.options["baseUrl"]; base.Kind == relaxedjson.String {
		c.baseURL = absolute(base.dir, base.Text)
		paths.dir = c.baseURL
	}
	for _, m := range paths.Members {
		c.patterns = append(c.patterns, m.Key.Text)
		for _, target := range m.Value.Items {
			c.paths[m.Key.Text] = append(c.paths[m.Key.Text], absolute(paths.dir, target.Text))
		}
	}
	return c
}

func (f *file) transform() string {
	var fields []string
	for _, name := range [...]string{
		"alwaysStrict", "experimentalDecorators", "importsNotUsedAsValues", "jsxFactory", "jsxFragmentFactory",
		"jsxImportSource", "preserveValueImports", "strict", "verbatimModuleSyntax",
	} {
		if o, ok := f.options[name]; ok {
			fields = append(fields, `"`+name+`":`+string(o.JSON()))
		}
	}
	jsx := strings.ToLower(f.options["jsx"].Text)
	// JSX that is left for a bundler gets what today's bundlers make of it.
	if _, classic := f.options["jsxFactory"]; (jsx == "preserve" || jsx == "react-native" || jsx == "precompile") && !classic {
		jsx = "react-jsx"
	}
	if jsx == "react-jsx" || jsx == "react-jsxdev" {
		fields = append(fields, `"jsx":"`+jsx+`"`)
	}
	define, target := f.options["useDefineForClassFields"].Text, strings.ToLower(f.options["target"].Text)
	old := target == "es3" || target == "es5" || target == "es6" || strings.HasPrefix(target, "es20") && target < "es2022"
	if define == "false" || define != "true" && old {
		fields = append(fields, `"useDefineForClassFields":false`)
	}
	if fields == nil {
		return ""
	}
	return `{"compilerOptions":{` + strings.Join(fields, ",") + "}}"
}

// Resolve finds a bare specifier through "paths" and then "baseUrl". It returns resolve.ErrNotFound if neither has it.
func (c *Config) Resolve(s *resolve.Search, specifier string) (string, error) {
	var candidates []string
	if pattern, star, ok := resolve.MatchPattern(c.patterns, specifier, 0); ok {
		for _, path := range c.paths[pattern] {
			candidates = append(candidates, strings.Replace(path, "*", star, 1))
		}
	}
	if c.baseURL != "" {
		candidates = append(candidates, resolve.Join(c.baseURL, specifier))
	}
	for _, candidate := range candidates {
		path, err := s.Path(candidate)
		if !errors.Is(err, resolve.ErrNotFound) && !isDeclaration(path) {
			return path, err
		}
	}
	return "", resolve.ErrNotFound
}

// isDeclaration spots an entry of "paths" that only gives types to a package.
func isDeclaration(path string) bool {
	return strings.HasSuffix(path, ".d.ts") || strings.HasSuffix(path, ".d.mts") || strings.HasSuffix(path, ".d.cts")
}
