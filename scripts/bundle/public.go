package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// published is every public.json together, with paths from the repository's root.
type published struct {
	Modules, Globals map[string]string
	// Internal lists the files that Go or the core loads by name.
	Internal []string
}

func readPublic() (*published, error) {
	all := &published{Modules: map[string]string{}, Globals: map[string]string{}}
	return all, filepath.WalkDir("pkg", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "public.json" {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var area published
		if err := json.Unmarshal(text, &area); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		dir := filepath.Dir(path)
		for _, file := range area.Internal {
			all.Internal = append(all.Internal, filepath.Join(dir, file))
		}
		if err := merge(all.Modules, area.Modules, dir); err != nil {
			return err
		}
		return merge(all.Globals, area.Globals, dir)
	})
}

func merge(all, area map[string]string, dir string) error {
	for name, file := range area {
		if other, taken := all[name]; taken {
			return fmt.Errorf("%s is published by both %s and %s", name, other, dir)
		}
		all[name] = filepath.Join(dir, file)
	}
	return nil
}

func (p *published) files() []string {
	files := slices.Concat(p.Internal, slices.Collect(maps.Values(p.Modules)), slices.Collect(maps.Values(p.Globals)))
	slices.Sort(files)
	return slices.Compact(files)
}
