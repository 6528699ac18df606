package coverage

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"avril/pkg/discovery"
)

// maxGaps bounds the runs of uncovered lines in a row of the table.
const maxGaps = 8

// String rounds down, so that only all is 100%.
func (r ratio) String() string {
	if r.found == 0 {
		return "-"
	}
	tenths := r.hit * 1000 / r.found
	return fmt.Sprintf("%d.%d%%", tenths/10, tenths%10)
}

// Table returns the lines to print.
func (r Report) Table(cwd string) []string {
	if len(r) == 0 {
		return []string{"coverage: no source file was loaded (test files and packages are left out)"}
	}
	rows := [][5]string{{"file", "lines", "branches", "functions", "uncovered lines"}}
	var totals [3]ratio
	for _, f := range r {
		row := [5]string{0: discovery.Display(f.path, cwd), 4: f.gaps()}
		for i, t := range [...]tally{f.lines, f.branches, f.functions} {
			part := t.ratio()
			row[i+1], totals[i] = part.String(), ratio{totals[i].hit + part.hit, totals[i].found + part.found}
		}
		rows = append(rows, row)
	}
	rows = append(rows, [5]string{"all files", totals[0].String(), totals[1].String(), totals[2].String()})
	width := 0
	for _, row := range rows {
		width = max(width, utf8.RuneCountInString(row[0]))
	}
	lines := []string{"coverage:"}
	for _, row := range rows {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %-*s  %6s  %8s  %9s  %s", width, row[0], row[1], row[2], row[3], row[4]), " "))
	}
	return lines
}

// gaps lists the lines that never ran. A run goes on across lines that hold no code.
func (f *file) gaps() string {
	var gaps []string
	lines := f.lines.sorted()
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		if f.lines[first] > 0 {
			continue
		}
		if len(gaps) == maxGaps {
			return strings.Join(gaps, ", ") + ", ..."
		}
		for i+1 < len(lines) && f.lines[lines[i+1]] == 0 {
			i++
		}
		gap := fmt.Sprint(first.line)
		if lines[i] != first {
			gap = fmt.Sprintf("%d-%d", first.line, lines[i].line)
		}
		gaps = append(gaps, gap)
	}
	return strings.Join(gaps, ", ")
}
