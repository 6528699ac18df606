package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// graph maps each of our files to those that it imports statically.
type graph map[string][]string

// splitModules picks the files that become modules: those that are published,
// loaded by require, or used by more than one module.
func splitModules(public *published) ([]string, error) {
	imports, lazy, err := scan(public)
	if err != nil {
		return nil, err
	}
	modules := map[string]bool{}
	for _, file := range slices.Concat(public.files(), lazy) {
		modules[file] = true
	}
	for imports.promoteShared(modules) {
	}
	files := slices.Sorted(maps.Keys(modules))
	acyclic := map[string]bool{}
	for _, file := range files {
		if err := imports.refuseCycle([]string{file}, modules, acyclic); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func scan(public *published) (imports graph, lazy []string, err error) {
	var root strings.Builder
	for _, file := range public.files() {
		fmt.Fprintf(&root, "import %q;\n", "./"+file)
	}
	result, err := build(api.BuildOptions{
		Stdin:    &api.StdinOptions{Contents: root.String(), ResolveDir: "."},
		Metafile: true,
		Packages: api.PackagesExternal,
	})
	if err != nil {
		return nil, nil, err
	}
	var meta struct {
		Inputs map[string]struct {
			Imports []struct {
				Path, Kind string
				External   bool
			}
		}
	}
	if err := json.Unmarshal([]byte(result.Metafile), &meta); err != nil {
		return nil, nil, err
	}
	imports = graph{}
	for file, input := range meta.Inputs {
		for _, edge := range input.Imports {
			switch {
			case edge.External || inlined(edge.Path):
			case edge.Kind == "require-call":
				lazy = append(lazy, edge.Path)
			default:
				imports[file] = append(imports[file], edge.Path)
			}
		}
	}
	return imports, lazy, nil
}

// inlined files hold only const enums, which leave no code behind in their importers.
func inlined(file string) bool { return strings.HasSuffix(file, ".enum.ts") }

// reach lists the files bundled into module, and the other modules that they import.
func (g graph) reach(module string, modules map[string]bool) (inside, outside []string) {
	inside = []string{module}
	for i := 0; i < len(inside); i++ {
		for _, file := range g[inside[i]] {
			switch {
			case slices.Contains(inside, file):
			case modules[file]:
				outside = append(outside, file)
			default:
				inside = append(inside, file)
			}
		}
	}
	return inside, outside
}

// promoteShared makes a module of each shared file that an unshared one imports.
func (g graph) promoteShared(modules map[string]bool) (changed bool) {
	users := map[string]int{}
	for module := range modules {
		inside, _ := g.reach(module, modules)
		for _, file := range inside {
			users[file]++
		}
	}
	for file, count := range users {
		for _, imported := range g[file] {
			if count == 1 && users[imported] > 1 {
				modules[imported], changed = true, true
			}
		}
	}
	return changed
}

func (g graph) refuseCycle(path []string, modules, acyclic map[string]bool) error {
	module := path[len(path)-1]
	if acyclic[module] {
		return nil
	}
	if start := slices.Index(path, module); start < len(path)-1 {
		return fmt.Errorf("modules import each other; load one with require: %s", strings.Join(path[start:], " -> "))
	}
	_, outside := g.reach(module, modules)
	for _, next := range outside {
		if err := g.refuseCycle(append(path, next), modules, acyclic); err != nil {
			return err
		}
	}
	acyclic[module] = true
	return nil
}
