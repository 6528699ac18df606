package relaxedjson

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestRelaxations(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 `{}`,
		"// nothing":                       `{}`,
		"a: 1\nb: [1\n2,\n]":               `{"a":1,"b":[1,2]}`,
		"{ a: true, 'b': null, }":          `{"a":true,"b":null}`,
		"a: 1 /* x\n */ b: -2.5e3 // y":    `{"a":1,"b":-2.5e3}`,
		"a\n:\n1\n, b: {}":                 `{"a":1,"b":{}}`,
		`a: 'it\'s "x" \u00e9 // no'`:      `{"a":"it's \"x\" é // no"}`,
		`a: "\\", b: "\ud83d\ude00"`:       `{"a":"\\","b":"😀"}`,
		"\ufeffa: 1 // x\r\nb: 2\rc: 3":    `{"a":1,"b":2,"c":3}`,
		"\xff\xfea\x00:\x001\x00":          `{"a":1}`,
		"a: 1\nclé-à_$2: { 'x y': '<&>' }": `{"a":1,"clé-à_$2":{"x y":"<&>"}}`,
	} {
		if v, err := Parse("f", []byte(text)); err != nil || string(v.JSON()) != want {
			t.Errorf("%q: got %s, %v", text, v.JSON(), err)
		}
	}
}

func TestErrorsHaveAPlace(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1 b: 2":                       "f:1:6: expected a comma or a new line",
		"a: 1\r\né: shop":                 "f:2:4: shop is not a value",
		"a: [1,\n2":                       "f:1:4: this [ has no closing ]",
		"a: 'x\n'":                        "f:1:4: this string has no closing quote",
		"a: 1,, b: 2":                     "f:1:6: expected a key",
		"a = 1":                           `f:1:3: expected a colon after the key "a"`,
		"a:":                              "f:1:3: expected a value, but the file ends",
		"/* a":                            "f:1:1: this comment has no closing */",
		"{} x":                            "f:1:4: expected the end of the file",
		`a: "\q"`:                         "f:1:4: invalid escape sequence `\\q`",
		"a: 1\n<<<<<<< HEAD":              "f:2:1: found a merge conflict",
		"a: " + strings.Repeat("[", 1e06): "f:1:203: values are nested more than 200 deep",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.30q: got %v", text, err)
		}
	}
}

func randomValue(random *rand.Rand, depth int) any {
	text := func() string {
		pieces := []string{"a", `"`, "'", `\`, "\n", "//", "/*", "é", "😀", "\x00", "}"}
		return pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))]
	}
	items, members := []any{}, map[string]any{}
	for range random.IntN(depth + 1) {
		items = append(items, randomValue(random, depth-1))
		members[text()] = items[len(items)-1]
	}
	return []any{nil, true, random.NormFloat64(), text(), items, members, members}[random.IntN(7)]
}

func TestStrictJSONKeepsItsMeaningAndDamageIsReported(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		want := map[string]any{"root": randomValue(random, 3)}
		data, _ := json.MarshalIndent(want, "", strings.Repeat(" ", random.IntN(2)))
		var got map[string]any
		v, err := Parse("f", data)
		if err != nil || json.Unmarshal(v.JSON(), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %v, %v", data, got, err)
		}
		data[random.IntN(len(data))] = byte(random.Uint32())
		v, err = Parse("f", data[:len(data)-random.IntN(3)])
		if _, placed := errors.AsType[*Error](err); !placed && (err != nil || !json.Valid(v.JSON())) {
			t.Fatalf("%q: got %s, %v", data, v.JSON(), err)
		}
	}
}
