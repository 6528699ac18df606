package assert

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"avril/pkg/op"
)

const (
	// linesAfter and linesBefore are how many unchanged lines are kept around a change.
	linesAfter, linesBefore = 5, 1
	// maxRun bounds one run of added or removed lines, and maxLines the whole diff.
	maxRun, maxLines = 100, 1000
)

// Diff shows how two texts differ.
type Diff struct {
	// Text marks the first text's lines with "+" and the second's with "-".
	Text string
	// Skipped says that lines were left out.
	Skipped bool
}

type diffWriter struct {
	out           strings.Builder
	lines         int
	full, skipped bool
}

// diffLines compares two inspected values. With full, no changed line is left out.
func diffLines(_ *op.Host, actual, expected string, full bool) Diff {
	left, right := strings.Split(actual, "\n"), strings.Split(expected, "\n")
	w := diffWriter{full: full}
	done := 0
	changes := lcs.DiffLines(withoutCommas(left), withoutCommas(right))
	for i, change := range changes {
		if w.lines > maxLines && !full {
			w.omit(fmt.Sprintf("... %d more changes", len(changes)-i))
			return Diff{w.out.String(), true}
		}
		if change.Start > done && change.Start == change.End {
			// The line before an insertion has a comma only on the right.
			left[change.Start-1] = right[change.ReplStart-1]
		}
		w.unchanged(left[done:change.Start])
		w.changed("+ ", left[change.Start:change.End])
		w.changed("- ", right[change.ReplStart:change.ReplEnd])
		done = change.End
	}
	w.unchanged(left[done:])
	return Diff{w.out.String(), w.skipped}
}

// withoutCommas keeps an item from counting as changed only because another now follows it.
func withoutCommas(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimSuffix(line, ",")
	}
	return bare
}

func (w *diffWriter) unchanged(lines []string) {
	if len(lines) > linesAfter+linesBefore+1 {
		w.write("  ", lines[:linesAfter])
		w.omit("...")
		lines = lines[len(lines)-linesBefore:]
	}
	w.write("  ", lines)
}

func (w *diffWriter) changed(mark string, lines []string) {
	if len(lines) <= maxRun || w.full {
		w.write(mark, lines)
		return
	}
	w.write(mark, lines[:maxRun])
	w.omit(fmt.Sprintf("%s... %d more lines", mark, len(lines)-maxRun))
}

func (w *diffWriter) omit(note string) {
	w.write("", []string{note})
	w.skipped = true
}

func (w *diffWriter) write(mark string, lines []string) {
	for _, line := range lines {
		w.out.WriteString(mark + line + "\n")
	}
	w.lines += len(lines)
}
