package envfile

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

func parsed(text string) (map[string]string, error) {
	values := map[string]string{}
	return values, Parse(text, func(name, value string) { values[name] = value })
}

func TestSyntaxInEveryLineEnding(t *testing.T) {
	const text = "# comment\n\nexport A=1\n  B = two words  # comment\nC=a#b=c\nD=\nE= # comment\nexport=2\n" +
		"F='${X:-y} \\n # \"'\nG=\"a\\nb \\\"q\\\" C:\\dir\" # comment\nH=\"one\n\ntwo\"\nI=`'\"`\nA=é"
	want := map[string]string{
		"A": "é", "B": "two words", "C": "a#b=c", "D": "", "E": "", "export": "2",
		"F": `${X:-y} \n # "`, "G": "a\nb \"q\" C:\\dir", "H": "one\n\ntwo", "I": `'"`,
	}
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		if got, err := parsed("\ufeff" + strings.ReplaceAll(text, "\n", ending)); err != nil || !maps.Equal(got, want) {
			t.Errorf("with %q got %q, %v", ending, got, err)
		}
	}
}

func TestErrorsGiveTheLineButNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nhunter2\n":            "2: expected NAME=value",
		"=hunter2":                  "1: expected NAME=value",
		"A='x\ny'\n\nB=\"hunter2\n": "4: the quote that opens the value of B is never closed",
		"A='it's hunter2'":          "1: text follows the closing quote of A",
		"\xff\xfeA\x00=\x00hunter2": "1: found a NUL byte",
	} {
		if _, err := parsed(text); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnyValueSurvivesDoubleQuotes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", `\r`)
	pieces := []string{`\`, `"`, "'", "`", "\n", "\r", "n", " ", "#", "=", "$X", "é"}
	for range 2000 {
		var value string
		for range random.IntN(10) {
			value += pieces[random.IntN(len(pieces))]
		}
		if got, err := parsed(`A="` + escape.Replace(value) + "\"\nB=1"); err != nil || got["A"] != value || got["B"] != "1" {
			t.Fatalf("%q: got %q, %v", value, got, err)
		}
	}
}
