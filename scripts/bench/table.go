package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// table prints its heading before its first row, so that a table with no selected row prints nothing.
type table struct {
	*bench
	name, title string
	memory      bool
	// against lists the peers for which a ratio is shown. "deno node" is the faster of the two.
	against []string
	begun   bool
}

func (t *table) wants(row string) bool { return t.only.MatchString(t.name + "/" + row) }

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func (t *table) begin(columns ...string) {
	if !t.begun {
		t.begun = true
		fmt.Printf("\n### %s\n\n", t.title)
		printRow(columns...)
		fmt.Println(strings.Repeat("|---", len(columns)) + "|")
	}
}

func milliseconds(d time.Duration) string {
	switch {
	case d == 0:
		return "n/a"
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func best(timings []*timing, families string) (fastest time.Duration) {
	for _, t := range timings {
		if slices.Contains(strings.Fields(families), t.family) && t.median > 0 && (fastest == 0 || t.median < fastest) {
			fastest = t.median
		}
	}
	return fastest
}

func (t *table) row(label string, timings []*timing) {
	columns, cells := []string{"Workload"}, []string{label}
	for _, each := range timings {
		cell := milliseconds(each.median)
		if t.memory && each.peak > 0 {
			cell += fmt.Sprintf(", %d MB", each.peak>>20)
		}
		columns, cells = append(columns, "`"+each.name+"`"), append(cells, cell)
	}
	for _, peers := range t.against {
		cell := "n/a"
		if ours, theirs := best(timings, "avril"), best(timings, peers); ours > 0 && theirs > 0 {
			cell = fmt.Sprintf("%.2f×", float64(theirs)/float64(ours))
		}
		columns, cells = append(columns, "vs "+strings.ReplaceAll(peers, " ", ", ")), append(cells, cell)
	}
	t.begin(columns...)
	printRow(cells...)
}
