package lexer

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// decoys are statements that export and import nothing, and that a careless scanner misreads.
var decoys = []string{
	`"exports.no = 1";`, `'it\'s require("no")';`, "// exports.no = '\n", `/* require("no") " */`,
	"`exports.no = ${ {a: `}`}.a } require('no')`;", `x = /exports.no = ['/]/g;`, `x = a / b / "'";`,
	`if (x) /"/.test(y);`, `x = (a) / 2 + "/'";`, `x = a++ / 2 + "/'";`, `function f() {} /'/.test(y);`,
	`x = {} / 2 + "/'";`, `x = a[0] / 2 + "/'";`, `x.return / 2 + "/'";`, `x = typeof /'/;`, `x = 1. / 2 + "/'";`,
	`other.exports.no = 1;`, `exports.no;`, "x = 'a\\\r\nexports.no = 1';", `require("no" + x);`, "import(`no${x}`);",
	`x.import("no");`,
}

func amongDecoys(random *rand.Rand, statement string) string {
	parts := []string{statement}
	for range random.IntN(6) {
		parts = slices.Insert(parts, random.IntN(len(parts)+1), decoys[random.IntN(len(decoys))])
	}
	return strings.Join(parts, []string{"", " ", "\n", "\r\n", "\u00a0"}[random.IntN(5)])
}

func TestExportsAreFoundAmongDecoys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Re-exports are spelt with a star in front.
	for statement, want := range map[string]string{
		`exports.a = exports.b = void 0;`:                                    "a b",
		`module.exports.é = 1; module . exports ["b-\u0063"] = 2;`:           "é b-c",
		`Object.defineProperty(exports, "a", { get() { return x.y } });`:     "a",
		`module.exports = { a, b: f(1, 2), "c": [3, z], async d() {}, e };`:  "a b c d e",
		`module.exports = { get a() {}, get: 1, [no]: 2, ...require("x") };`: "a get *x",
		`0 && (module.exports = { a });`:                                     "a",
		`module.exports = require("x");`:                                     "*x",
		`Object.assign(module.exports, { a }, require("x"));`:                "a *x",
		`(0, tslib.__exportStar)(require("x"), exports);`:                    "*x",
		`__reExport(all, require("x"), module.exports);`:                     "*x",
		`var _x = require("x"); Object.keys(_x).forEach(k => exports[k]);`:   "*x",
	} {
		for range 300 {
			code := amongDecoys(random, statement)
			found := FindExports(code)
			for _, specifier := range found.Reexports {
				found.Names = append(found.Names, "*"+specifier)
			}
			if got := strings.Join(found.Names, " "); got != want {
				t.Fatalf("%s\ngot %q, want %q", code, got, want)
			}
		}
	}
}

func TestLiteralsAreFoundAmongDecoys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, statement := range []string{
		`import("yes");`, "import(/* why */ `yes`, { with: {} });", `x = [...require('y\x65s')];`,
		`require.resolve("yes");`, `createRequire(import.meta.url)("yes");`, "`${require(\"yes\")}`;",
	} {
		for range 300 {
			code := amongDecoys(random, statement)
			found, _ := Literals(code)
			if got := slices.Collect(maps.Keys(found)); !slices.Equal(got, []string{"yes"}) {
				t.Fatalf("%s\ngot %q", code, got)
			}
		}
	}
}

func TestComputedLoadsAreNoticed(t *testing.T) {
	for code, want := range map[string]bool{
		"import(name)": true, "import(`./${name}.js`)": true, `require("./" + name)`: true, "require$1(name)": true,
		"const load = createRequire(import.meta.url)":          true,
		`const require = createRequire(url); require("a")`:     false,
		`createRequire(import.meta.url)("a"); import("b", {})`: false,
		"requireLogin(user); required(field); x.import(y)":     false,
	} {
		if _, got := Literals(code); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
}

func TestBrokenCodeIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Fields("module.exports={ exports[ require( import( \" ' ` ${ } ) ] / /* \\ \\u{ \\x ... , = get \xff a")
	for range 20000 {
		var code string
		for range random.IntN(9) {
			code += pieces[random.IntN(len(pieces))]
		}
		literals, _ := Literals(code)
		if found := len(FindExports(code).Names) + len(literals); found > len(code) {
			t.Fatalf("%q gave %d names", code, found)
		}
	}
}

func TestRespellAttributesLeavesTextAlone(t *testing.T) {
	const statement = `import a from "a" with { type: "json" };`
	got := RespellAttributes(statement+"`"+statement+"`", "with", "assert")
	if want := strings.Replace(statement, "with", "assert", 1) + "`" + statement + "`"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestSourceMappingURL(t *testing.T) {
	for code, want := range map[string]string{
		"a\n//# sourceMappingURL=a b.map\r\n":               "a b.map",
		"a /*# sourceMappingURL=a.map */\n// licence":       "a.map",
		"x = `\n//# sourceMappingURL=no.map\n`; more(code)": "",
	} {
		if got := SourceMappingURL(code); got != want {
			t.Errorf("%q gave %q", code, got)
		}
	}
}
