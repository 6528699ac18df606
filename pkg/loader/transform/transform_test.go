package transform

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestVersionNamesTheEsbuildInUse(t *testing.T) {
	mod, err := os.ReadFile("../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(mod), "github.com/evanw/esbuild v")
	if version := strings.Fields(rest)[0]; !strings.Contains(Version, version+",") {
		t.Errorf("Version is %q with esbuild %s, so old cache entries would be served", Version, version)
	}
}

func TestShadowingNamesSurvive(t *testing.T) {
	for source, want := range map[string]string{
		"let a; export function f(a: number) { return { a, é: 'é😀' + a }; }": `function f(a) { return { a: a, é: "é😀" + a }; }`,
		"class A {} export function f() { class A {} return A; }":            "class A { } return A; }",
		"let x; export class P { constructor(public x: number) {} }":         "constructor(x) { this.x = x; }",
		// These depend on esbuild's own names.
		"export namespace N { export const a = 1; use((N) => a + N); }": "use((N3) => N2.a + N3);",
		"let f; export function g() { @d class f {} return f; }":        `"f"`,
	} {
		result, err := Transform("a.ts", source, Options{Extension: ".ts"})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(strings.Fields(result.Code), ""); !strings.Contains(got, strings.ReplaceAll(want, " ", "")) {
			t.Errorf("%s\ngave\n%s", source, result.Code)
		}
	}
}

func TestSyntaxErrorColumnsCountUTF16(t *testing.T) {
	_, err := Transform("a.ts", "\r\nconst s = 'é😀'; let = = 1", Options{Extension: ".ts"})
	if e, ok := errors.AsType[*SyntaxError](err); !ok || e.Line != 2 || e.Column != 24 {
		t.Errorf("got %#v", err)
	}
}
