package assert

import "testing"

func TestCallAt(t *testing.T) {
	for _, c := range []struct {
		source       string
		line, column int
		want         string
	}{
		{"x; assert.ok(a(1) === 2); y()", 1, 11, "assert.ok(a(1) === 2)"},
		{"\r\nok(\r\n  a, // why)\r\n);", 2, 1, "ok(\n  a, // why)\n)"},
		{`"😀é"; ok(s === ")\")", /\)['"]/.test(a / b))`, 1, 8, `ok(s === ")\")", /\)['"]/.test(a / b))`},
		{"ok(never closed", 1, 1, ""},
		{"ok(0)", 2, 1, ""},
		{"ok(0)", 1, 99, ""},
	} {
		if got := callAt(c.source, c.line, c.column); got != c.want {
			t.Errorf("callAt(%q, %d, %d) = %q, want %q", c.source, c.line, c.column, got, c.want)
		}
	}
}
