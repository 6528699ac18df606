package assert

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func randomLines(r *rand.Rand, count, kinds int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = strconv.Itoa(r.IntN(kinds))
	}
	return lines
}

func TestDiffHoldsBothTexts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		left, right := randomLines(r, 1+r.IntN(8), 4), randomLines(r, 1+r.IntN(8), 4)
		diff := diffLines(nil, strings.Join(left, "\n"), strings.Join(right, "\n"), false)
		var gotLeft, gotRight []string
		for line := range strings.Lines(diff.Text) {
			if line[0] != '-' {
				gotLeft = append(gotLeft, line[2:len(line)-1])
			}
			if line[0] != '+' {
				gotRight = append(gotRight, line[2:len(line)-1])
			}
		}
		if !slices.Equal(gotLeft, left) || !slices.Equal(gotRight, right) {
			t.Fatalf("diff of %v and %v:\n%s", left, right, diff.Text)
		}
	}
}

func TestDiffOfHugeTextsIsShort(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	left, right := randomLines(r, 100_000, 10), randomLines(r, 100_000, 10)
	diff := diffLines(nil, strings.Join(left, "\n"), strings.Join(right, "\n"), false)
	if lines := strings.Count(diff.Text, "\n"); !diff.Skipped || lines > 2*maxLines {
		t.Errorf("%d lines, skipped = %v", lines, diff.Skipped)
	}
}
