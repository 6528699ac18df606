package resolve

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func packageTree(t *testing.T) string {
	t.Helper()
	files := map[string]string{
		"node_modules/p/package.json": `{"exports": {
			".": {"browser": "./no.js", "node": {"import": "./m.js", "require": "./c.js"}, "default": "./no.js"},
			"./custom": {"mine": "./m.js", "default": "./c.js"},
			"./list": ["not:valid", {"browser": "./no.js"}, "./m.js"],
			"./*": "./lib/*.js", "./*.js": "./lib/*.js", "./private/*": null,
			"./out": "./../q/index.js", "./gone": "./gone.js"}}`,
		"node_modules/@s/main/package.json": "\uFEFF" + `{"main": "lib", "exports": null, "type": 5}`,
		"node_modules/mixed/package.json":   `{"exports": {".": "./a.js", "node": "./a.js"}}`,
		"node_modules/broken/package.json":  `{`,
	}
	for name := range strings.FieldsSeq("p/m p/c p/lib/a p/lib/private/b q/index q/sub @s/main/lib/index lone") {
		files["node_modules/"+name+".js"] = ""
	}
	return tree(t, files)
}

func TestPackages(t *testing.T) {
	root := packageTree(t)
	for specifier, want := range map[string]string{
		"p": "p/m.js", "require p": "p/c.js", "p/custom": "p/m.js", "p/list": "p/m.js", "p/a": "p/lib/a.js",
		"p/a.js": "p/lib/a.js", "q": "q/index.js", "q/": "q/index.js", "q/sub": "q/sub.js", "lone": "lone.js",
		"@s/main": "@s/main/lib/index.js", "p/private/b": "ERR_PACKAGE_PATH_NOT_EXPORTED",
		"p/out": "ERR_INVALID_PACKAGE_TARGET", "p/x/../a": "ERR_INVALID_MODULE_SPECIFIER",
		"mixed": "ERR_INVALID_PACKAGE_CONFIG", "broken": "ERR_INVALID_PACKAGE_CONFIG",
		"p/gone": "not found", "q/gone": "not found", "gone": "no package",
	} {
		name, require := strings.CutPrefix(specifier, "require ")
		s := Search{View: NewView(), Require: require, Conditions: []string{"mine"}}
		path, _, err := s.Package(filepath.Join(root, "src", "deep"), name)
		got := strings.TrimPrefix(path, root+"/node_modules/")
		if coded, ok := errors.AsType[*Error](err); ok {
			got = coded.Code
		} else if errors.Is(err, ErrNoPackage) {
			got = "no package"
		} else if errors.Is(err, ErrNotFound) {
			got = "not found"
		}
		if got != want {
			t.Errorf("%s: got %q (%v), want %q", specifier, got, err, want)
		}
	}
}

func TestNoSubpathLeavesAPackageWithExports(t *testing.T) {
	root, random := packageTree(t), rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields(`/ / / .. . %2e %2E%2e %2f \ a q index m lib .js`)
	s, found := Search{View: NewView()}, 0
	for range 20000 {
		specifier := "p/"
		for range 1 + random.IntN(7) {
			specifier += pieces[random.IntN(len(pieces))]
		}
		if path, _, err := s.Package(root, specifier); err == nil {
			if found++; path != root+"/node_modules/p/lib/a.js" {
				t.Fatalf("%s led to %s", specifier, path)
			}
		}
	}
	if found == 0 {
		t.Error("no specifier resolved")
	}
}

func TestRealAgreesWithTheSystem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	root := tree(t, map[string]string{"0/0/0": "", "0/1/0": "", "1/0/0": "", "1/1/1": ""})
	path := func(depth int) string {
		text := root
		for range depth {
			text += fmt.Sprint("/", random.IntN(4))
		}
		return text
	}
	for range 200 {
		link, target := path(1+random.IntN(3)), path(random.IntN(3))
		if relative, err := filepath.Rel(filepath.Dir(link), target); err == nil && random.IntN(2) == 0 {
			target = relative
		}
		_ = os.Symlink(target, link) // Many places are taken or unreachable.
	}
	view, linked := NewView(), 0
	for range 2000 {
		asked := path(1 + random.IntN(5))
		want, err := filepath.EvalSymlinks(asked)
		if exists := view.Stat(asked).Kind != Missing; exists != (err == nil) || exists && view.Real(asked) != want {
			t.Fatalf("%s: got %s, want %s (%v)", asked, view.Real(asked), want, err)
		}
		if err == nil && want != asked {
			linked++
		}
	}
	if linked == 0 {
		t.Error("no path went through a link")
	}
}
