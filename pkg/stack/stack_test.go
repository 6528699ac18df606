package stack

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func same(source string) string { return source }

// shifted maps lines 1 to 3 to lines 11 to 13 of path, from column 5 to column 3. Line 2 has no mapping.
func shifted(t *testing.T, path string) *Map {
	t.Helper()
	m, err := Parse([]byte(`{"version":3,"sources":["x"],"mappings":"IAUE;;IAEA"}`), func(string) string { return path })
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestLookup(t *testing.T) {
	m := shifted(t, "/a#b%20.ts")
	for _, c := range []struct {
		line, column int
		want         Position
	}{
		{1, 5, Position{"/a#b%20.ts", 11, 3}},
		{1, 90, Position{"/a#b%20.ts", 11, 3}},
		{2, 5, Position{}},
		{3, 1, Position{"/a#b%20.ts", 13, 3}},
		{4, 1, Position{}},
		{0, 0, Position{}},
	} {
		if got, ok := m.Lookup(c.line, c.column); got != c.want || ok != (c.want.Path != "") {
			t.Errorf("Lookup(%d, %d) = %v, %v; want %v", c.line, c.column, got, ok, c.want)
		}
	}
}

func TestIndexMapAndSourceRoot(t *testing.T) {
	m, err := Parse([]byte(`{"sections":[
		{"offset":{"line":0,"column":0},"map":{"sources":["a"],"mappings":"AAAA"}},
		{"offset":{"line":0,"column":10},"map":{"sourceRoot":"src","sources":["b"],"mappings":"AAAA,EAAE"}}]}`), same)
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[int]Position{10: {"a", 1, 1}, 11: {"src/b", 1, 1}, 13: {"src/b", 1, 3}} {
		if got, _ := m.Lookup(1, column); got != want {
			t.Errorf("column %d: got %v, want %v", column, got, want)
		}
	}
}

func TestBrokenMapsMapNothing(t *testing.T) {
	for _, text := range []string{
		`{"sources":["a"],"mappings":""}`, `{"sources":["a"],"mappings":"AKAA"}`, `{"sections":[{"offset":{}}]}`,
		`{"sources":["a"],"mappings":"ADAA"}`, `{"sources":["a"],"mappings":"!!"}`, `[`, `null`,
	} {
		m, _ := Parse([]byte(text), same)
		if p, ok := m.Lookup(1, 1); ok {
			t.Errorf("%s gave %v", text, p)
		}
	}
}

func TestEveryFrameFormIsRemapped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", " (", ")", ":", ":1", ":2:3", "é", "#", "%", "[", "/", " (/", "async ", "at "}
	name := func() (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 5000 {
		script, function := "/"+name()+".ts", "f"+name()
		m := shifted(t, "/source.ts")
		for _, form := range []string{
			"@", "async @", function + " (@)", "async " + function + " (@)", "new " + function + " (@)",
			"eval (eval at " + function + " (@), <anonymous>:7:8)",
			"g (eval at h (eval at " + function + " (@)), <anonymous>:7:8)",
		} {
			frame := "    at " + form
			got := Remap(strings.Replace(frame, "@", script+":3:5", 1), func(s string) (*Map, bool) {
				if s != script {
					return nil, false
				}
				return m, true
			})
			if want := strings.Replace(frame, "@", "/source.ts:13:3", 1); got != want {
				t.Fatalf("script %q:\ngot  %q\nwant %q", script, got, want)
			}
		}
	}
}

func TestOwnFramesAreTrimmed(t *testing.T) {
	compiled, err := Compiled("/t.ts", ";AAAA", nil)
	if err != nil {
		t.Fatal(err)
	}
	// A line that starts with "-" is expected to go.
	lines := []string{
		"Error: at /t.ts:2:1",
		"-    at JSON.parse (<anonymous>)",
		"-    at parse (avril:fs:1:2)",
		"    at add (wasm://wasm/0a1b:wasm-function[0]:0x2a)",
		"    at Array.map (<anonymous>)",
		"    at f (/plain.js:4:5)",
		"-    at __callDispose (/t.ts:1:9)",
		"    at async Promise.all (index 0)",
		"    at async /plain.js:9:1",
		"-    at new Promise (<anonymous>)",
		"-    at async avril:harness:10:2",
		"-    at async Promise.all (index 1)",
	}
	var in, want []string
	for _, line := range lines {
		if in = append(in, strings.TrimPrefix(line, "-")); line[0] != '-' {
			want = append(want, line)
		}
	}
	got := Remap(strings.Join(in, "\n"), func(script string) (*Map, bool) {
		return map[string]*Map{"/t.ts": compiled}[script], true
	})
	if got != strings.Join(want, "\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestFirst(t *testing.T) {
	odd := filepath.Join(t.TempDir(), "a (1)#b.ts")
	if err := os.WriteFile(odd, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	library := "Error: x\n    at f (https://example.test/a.ts:1:1)\n    at g (/p/node_modules/l/i.js:2:3)"
	for detail, want := range map[string]Position{
		"Error: no frames": {},
		library:            {"/p/node_modules/l/i.js", 2, 3},
		fmt.Sprintf("%s\n    at h (%s:4:5) {", library, odd): {odd, 4, 5},
		fmt.Sprintf("    at async %s?v=2:6:7", odd):          {odd, 6, 7},
	} {
		if got, ok := First(detail); got != want || ok != (want.Path != "") {
			t.Errorf("First(%q) = %v, want %v", detail, got, want)
		}
	}
}
