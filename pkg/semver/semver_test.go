package semver

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) Version {
	t.Helper()
	v, ok := Parse(text)
	if !ok {
		t.Fatalf("%q did not parse", text)
	}
	return v
}

func TestRanges(t *testing.T) {
	for _, c := range []struct{ text, in, out string }{
		{"", "0.0.0 9.9.9", "1.0.0-rc.1"},
		{"1", "1.0.0 1.9.9", "0.9.9 2.0.0 2.0.0-0 1.1.0-rc.1"},
		{"1.2.x", "1.2.0 1.2.10", "1.3.0"},
		{"=v1.2.3", "1.2.3 1.2.3+build", "1.2.4"},
		{"^1.2.3", "1.2.3 1.10.0", "1.2.2 2.0.0 1.3.0-beta"},
		{"^0.2.3", "0.2.3 0.2.9", "0.3.0"},
		{"^0.0.3", "0.0.3", "0.0.4"},
		{"^0.0", "0.0.9", "0.1.0"},
		{"^0", "0.9.0", "1.0.0"},
		{"~1.2.3", "1.2.9", "1.3.0"},
		{"~1", "1.9.0", "2.0.0"},
		{"^1.2.3-beta.2", "1.2.3-beta.10 1.2.3 1.4.0", "1.2.3-beta.1 1.2.4-beta.3"},
		{">= 1.2 <2", "1.2.0 1.9.0", "1.1.9 2.0.0 2.0.0-rc.1"},
		{">1.2", "1.3.0", "1.2.9"},
		{"<=1.2", "1.2.9", "1.3.0"},
		{"1.2 - 2.3", "1.2.0 2.3.9", "1.1.9 2.4.0"},
		{"1 || ^3.1", "1.5.0 3.2.0", "2.0.0 3.0.0"},
	} {
		r, err := ParseRange(c.text)
		if err != nil {
			t.Fatal(err)
		}
		for want, versions := range map[bool]string{true: c.in, false: c.out} {
			for v := range strings.FieldsSeq(versions) {
				if r.Contains(mustParse(t, v)) != want {
					t.Errorf("%s in %q: want %v", v, c.text, want)
				}
			}
		}
	}
}

func TestInvalidRanges(t *testing.T) {
	for _, text := range []string{"one", "^", "1.2.3.4", "01", "1..2", "=>1", "1.2.3-", "1.2.3-a/b", "1 -", "1|2", "99999999999999999999"} {
		if _, err := ParseRange(text); err == nil {
			t.Errorf("%q parsed", text)
		}
	}
}

func TestOrder(t *testing.T) {
	ascending := strings.Fields("0.9.0 1.0.0-2 1.0.0-10 1.0.0-a 1.0.0-a.1 1.0.0-a.b 1.0.0-b 1.0.0 1.2.0 1.10.0")
	for i, a := range ascending {
		for j, b := range ascending {
			if got := mustParse(t, a).Compare(mustParse(t, b)); got != min(1, max(-1, i-j)) {
				t.Errorf("%s against %s: %d", a, b, got)
			}
		}
	}
}

func TestOperatorsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func() []string {
		return strings.Fields(fmt.Sprintln(random.IntN(3), random.IntN(3), random.IntN(3)))
	}
	for range 2000 {
		operand := strings.Join(numbers()[:1+random.IntN(3)], ".")
		v := mustParse(t, strings.Join(numbers(), "."))
		in := func(operator string) bool {
			r, err := ParseRange(operator + operand)
			return err == nil && r.Contains(v)
		}
		partitioned := in("<") != in(">=") && in(">") != in("<=") && in("=") == (in("<=") && in(">="))
		nested := (!in("=") || in("~")) && (!in("^") || in(">="))
		if !partitioned || !nested {
			t.Fatalf("%v against %s", v, operand)
		}
	}
}
