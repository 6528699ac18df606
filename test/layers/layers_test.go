// Package layers checks that imports point one way. It reads every Go file, whatever its build tags.
package layers

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers runs from the top down. A name covers the folders below it that are not named themselves.
// A package may import from under its own name and from lower rows.
var layers = []string{
	"cmd scripts test",
	"pkg/worker",
	"pkg/harness",
	"pkg/guest pkg/profile",
	"pkg/v8host pkg/watch",
	"pkg/builtin pkg/runner",
	"pkg/coverage",
	"pkg/harness/engine pkg/loader pkg/wire",
	"pkg/op pkg/packages pkg/report",
	"pkg/capability pkg/project",
	"pkg/atomicfile pkg/cache pkg/discovery pkg/envfile pkg/options pkg/proctree pkg/relaxedjson pkg/secret pkg/semver pkg/stack",
}

// place gives the name that covers a folder and its row, or -1.
func place(dir string) (name string, row int) {
	for name = dir; name != "."; name = path.Dir(name) {
		if row = slices.IndexFunc(layers, func(names string) bool { return slices.Contains(strings.Fields(names), name) }); row >= 0 {
			return name, row
		}
	}
	return dir, -1
}

// earlyFork is the one use of cgo outside pkg/v8host: only C can run before Go starts.
const earlyFork = "pkg/wire/early_linux.go"

func checkImport(dir, imported string) error {
	if (imported == "C" || strings.Contains(imported, "/v8go")) && dir != "pkg/v8host" {
		return fmt.Errorf("only pkg/v8host may import %q", imported)
	}
	target, ours := strings.CutPrefix(imported, "avril/")
	if !ours {
		return nil
	}
	from, fromRow := place(dir)
	to, toRow := place(target)
	switch {
	case fromRow < 0:
		return fmt.Errorf("%s has no layer: give it one in test/layers", from)
	case toRow < 0:
		return fmt.Errorf("%s has no layer: give it one in test/layers", to)
	case from != to && toRow <= fromRow:
		return fmt.Errorf("%s may not import %s, which is not in a lower layer (see test/layers)", from, to)
	}
	return nil
}

func TestImportsPointDown(t *testing.T) {
	root, files := os.DirFS("../.."), 0
	visit := func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "node_modules" || entry.Name() == "testdata" {
			return fs.SkipDir
		}
		// A package's tests may drive it through the layers above.
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, spec := range parsed.Imports {
			imported := strings.Trim(spec.Path.Value, "\"`")
			if file == earlyFork && imported == "C" {
				continue
			}
			if err := checkImport(path.Dir(file), imported); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		return nil
	}
	for _, top := range []string{"cmd", "pkg", "scripts", "test"} {
		if err := fs.WalkDir(root, top, visit); err != nil {
			t.Fatal(err)
		}
	}
	if files == 0 {
		t.Fatal("found no Go file")
	}
}

func TestWrongImportsAreRefused(t *testing.T) {
	for _, wrong := range [][2]string{
		{"pkg/report", "avril/pkg/runner"},
		{"pkg/builtin/fs", "avril/pkg/v8host"},
		{"pkg/builtin/fs", "avril/pkg/runner"},
		{"pkg/harness/engine", "avril/pkg/harness"},
		{"pkg/unplaced", "avril/pkg/options"},
		{"cmd/avril", "avril/pkg/unplaced"},
		{"pkg/guest", "C"},
		{"pkg/guest", "rogchap.com/v8go"},
		{"cmd/avril", "github.com/tommie/v8go"},
	} {
		if checkImport(wrong[0], wrong[1]) == nil {
			t.Errorf("%s may import %s", wrong[0], wrong[1])
		}
	}
}
