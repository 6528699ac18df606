// Command bundle compiles the builtins' TypeScript into the archive that the binary
// embeds, and writes the ops' declarations. It runs in the repository's root.
package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const generated = "pkg/builtin/bundle/generated"

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func run() error {
	ops := loadOps()
	if err := writeIfChanged("ops.d.ts", ops.declarations()); err != nil {
		return err
	}
	public, err := readPublic()
	if err != nil {
		return err
	}
	files, err := splitModules(public)
	if err != nil {
		return err
	}
	code := make([]string, len(files)+1)
	var group errgroup.Group
	group.Go(func() (err error) {
		code[len(files)], err = declarations(public, ops)
		return err
	})
	for i, file := range files {
		group.Go(func() (err error) {
			code[i], err = compile(file, files, public, ops)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return writeIfChanged("run-make-to-create-this", archive(append(files, "types"), code, public, ops))
}

// archive writes the format that pkg/builtin/bundle reads.
func archive(files, code []string, public *published, ops *opTable) []byte {
	var out bytes.Buffer
	for i, file := range files {
		fmt.Fprintf(&out, "script %s %.8x%08x\n", moduleName(file), sha256.Sum256([]byte(code[i])), len(code[i]))
	}
	for _, name := range slices.Sorted(maps.Keys(public.Modules)) {
		fmt.Fprintf(&out, "module %s %s\n", name, moduleName(public.Modules[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(public.Globals)) {
		fmt.Fprintf(&out, "global %s %s\n", name, moduleName(public.Globals[name]))
	}
	for _, o := range ops.list {
		fmt.Fprintf(&out, "op %s %s\n", o.group, o.Name)
	}
	out.WriteString("\n" + strings.Join(code, ""))
	return out.Bytes()
}

// moduleName gives "fs/stat" for "pkg/builtin/fs/stat.ts".
func moduleName(file string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(file, "pkg/"), "builtin/"), ".ts")
}

func writeIfChanged(name string, content []byte) error {
	path := filepath.Join(generated, name)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(generated, 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
