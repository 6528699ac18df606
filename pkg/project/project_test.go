package project

import (
	"strings"
	"testing"

	"avril/pkg/atomicfile"
)

func parsed(text string) (*Project, error) {
	p := &Project{Root: "/my app", ConfPath: "/my app/avril.conf"}
	return p, p.parse([]byte(text))
}

func TestFindPrefersConfThenPackageJSON(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct{ create, root string }{
		{"a/b/c/x", "/a/b/c"}, {"a/package.json", "/a"}, {"a/b/package.json", "/a/b"}, {"avril.conf", ""}, {"a/avril.conf", "/a"},
	} {
		if err := atomicfile.Write(dir+"/"+step.create, nil); err != nil {
			t.Fatal(err)
		}
		if p, err := Find(dir + "/a/b/c"); err != nil || p.Root != dir+step.root {
			t.Fatalf("after %s: got %+v, %v", step.create, p, err)
		}
	}
}

func TestMapSpecifier(t *testing.T) {
	p, err := parsed(`
		deps: ["jsr:@std/assert@^1", "npm:left-pad@1", "jsr:@t/mapped"]
		imports: {
			"#/": "./", "#/lib/": "../shared/", "@t/mapped": "./mine.ts", "./old.ts": "./new.ts"
			path: "jsr:@std/path@1", "cdn/": "https://cdn.test/v1/"
		}
		scopes: { "./legacy/": { path: "node:path" } }`)
	if err != nil {
		t.Fatal(err)
	}
	const root = "file:///my%20app/"
	for _, c := range []struct{ specifier, from, want string }{
		{"@std/assert", "a.ts", "jsr:@std/assert@^1"},
		{"@std/assert/equals", "a.ts", "jsr:@std/assert@^1/equals"},
		{"@std/assertions", "a.ts", ""},
		{"jsr:@std/assert", "a.ts", ""},
		{"left-pad/x.js", "a.ts", "npm:left-pad@1/x.js"},
		{"/left-pad", "a.ts", ""},
		{"@t/mapped", "a.ts", root + "mine.ts"},
		{"#/src/é x.ts", "deep/a.ts", root + "src/%C3%A9%20x.ts"},
		{"#/100%.ts", "a.ts", root + "100%25.ts"},
		{"#/lib/x.ts", "a.ts", "file:///shared/x.ts"},
		{"#/../up.ts", "a.ts", ""},
		{"#/x.ts", "node_modules/p/a.js", ""},
		{"../old.ts", "deep/a.ts", root + "new.ts"},
		{"./old.ts", "deep/a.ts", ""},
		{"path/posix", "a.ts", "jsr:@std/path@1/posix"},
		{"path", "legacy/x/a.ts", "node:path"},
		{"cdn/x.js?v=1", "a.ts", "https://cdn.test/v1/x.js?v=1"},
	} {
		if got, ok := p.MapSpecifier(c.specifier, root+c.from); ok != (c.want != "") || ok && got != c.want {
			t.Errorf("%s from %s: got %q, %v", c.specifier, c.from, got, ok)
		}
	}
}

func TestConfErrors(t *testing.T) {
	for text, want := range map[string]string{
		`deps: "jsr:@a/b"`:                   "1:7: deps must be a list",
		`deps: ["@a/b"]`:                     `1:8: "@a/b" is not a package specifier`,
		`deps: ["jsr:@a/.."]`:                "1:8: \"jsr:@a/..\" is not a package specifier",
		`deps: ["jsr:@a/b@one"]`:             `1:8: "one" is not a version range`,
		`deps: ["jsr:@a/b@1/x"]`:             "1:8: deps names whole packages",
		`deps: ["jsr:@a/b@1", "jsr:@a/b@2"]`: "1:22: @a/b is already in deps",
		"deps: []\ndeps: []":                 `2:1: "deps" appears twice`,
		`imports: []`:                        "1:10: imports must be an object",
		`imports: { a: 1 }`:                  `1:15: "a" in imports must be a string`,
		`imports: { a: "src/a.ts" }`:         `1:15: "src/a.ts" must start with ./`,
		`imports: { "a/": "./a" }`:           `1:18: "./a" must end in a slash`,
	} {
		if _, err := parsed(text); err == nil || !strings.HasPrefix(err.Error(), "/my app/avril.conf:"+want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
