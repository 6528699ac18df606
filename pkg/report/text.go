package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// label is the word that starts a result line.
type label struct{ word, color string }

const (
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	cyan   = "\x1b[36m"
	reset  = "\x1b[0m"
)

var labels = [...]label{
	Failed: {"FAILED", red}, Passed: {"ok", green}, Ignored: {"ignored", yellow},
	Todo: {"ignored", yellow}, Listed: {"test", cyan},
}

func verdict(ok bool) label {
	if ok {
		return labels[Passed]
	}
	return labels[Failed]
}

func (l label) appendTo(b []byte, color bool) []byte {
	if color && l.color != "" {
		return append(append(append(b, l.color...), l.word...), reset...)
	}
	return append(b, l.word...)
}

func (f *File) printGuest(stream byte, text string) {
	write(f.out, stream, text)
	if f.Log != nil {
		_, _ = io.WriteString(f.Log, text) // The log's owner learns of errors when it flushes.
	}
}

// printLine prints a line of the report, which never shares a line with guest output.
func (f *File) printLine(depth int, start label, rest ...string) {
	b := f.scratch[:0]
	if f.out.midLine {
		b = append(b, '\n')
	}
	for range depth {
		b = append(b, "  "...)
	}
	b = start.appendTo(b, f.out.console.Color)
	for _, text := range rest {
		b = append(b, text...)
	}
	f.scratch = append(b, '\n')
	write(f.out, stdout, f.scratch)
	if f.Log != nil {
		_, _ = io.WriteString(f.Log, stripColor(string(f.scratch)))
	}
}

// printDetail prints text below a line of the given depth.
func (f *File) printDetail(depth int, text string) {
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		if line == "" {
			f.printLine(0, label{})
		} else {
			f.printLine(depth+1, label{}, f.run.defuse(line))
		}
	}
}

// Note prints a line of the runner's own after what the file has printed so far.
func (f *File) Note(text string) { f.printLine(0, label{}, oneLine(text)) }

func (f *File) printHeader() {
	switch settings := f.run.settings; {
	case f.attempt > 1:
		f.printLine(0, label{"Retry", yellow}, " ", oneLine(f.Name), fmt.Sprintf(" (attempt %d)", f.attempt))
	case settings.Repeat > 1:
		f.printLine(0, label{"Check", cyan}, " ", oneLine(f.Name), fmt.Sprintf(" (seed %d)", f.Seed))
	default:
		f.printLine(0, label{"Check", cyan}, " ", oneLine(f.Name))
	}
}

func (f *File) printNode(n *node) {
	start, name := labels[n.status], oneLine(n.name)
	if note := n.note(); n.status == Passed || n.status == Failed {
		f.printLine(n.depth, start, " - ", name, " (", strconv.FormatInt(n.duration.Milliseconds(), 10), "ms)")
	} else if note != "" {
		f.printLine(n.depth, start, " - ", name, " (", oneLine(note), ")")
	} else {
		f.printLine(n.depth, start, " - ", name)
	}
	if n.failure != nil {
		f.printDetail(n.depth, n.failure.Detail)
	}
	if n.status == Failed && n.isCause() && f.wantsReplay(n.failure) {
		f.printReplay(n)
	}
	for _, text := range n.diagnostics {
		f.printDetail(n.depth, "# "+text)
	}
}

// note says why a node is ignored, when that is known.
func (n *node) note() string {
	if n.status == Todo {
		return strings.TrimSuffix("todo: "+n.reason, ": ")
	}
	return n.reason
}

func (f *File) printFooter(notes []string) {
	f.printLine(0, verdict(len(f.errors) == 0 && !f.terminated), " - ", oneLine(f.Name),
		fmt.Sprintf(" (%d passed, %d failed, %d ignored, %d filtered)", f.Passed, f.Failed, f.Ignored, f.Filtered))
	for _, note := range notes {
		f.printDetail(0, note)
	}
	for _, failure := range f.errors {
		f.printDetail(0, failure.Detail)
	}
	random := f.Result != nil && f.Result.UsedRandom
	if slices.ContainsFunc(f.errors, func(e Failure) bool { return random || f.wantsReplay(&e) }) {
		f.printReplay(nil)
	}
}

// oneLine escapes control characters, so that a name cannot forge or erase a result.
func oneLine(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\t' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// stripColor removes the escape sequences that set colours.
func stripColor(text string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b[")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		if rest, isColor := strings.CutPrefix(strings.TrimLeft(after, "0123456789;"), "m"); isColor {
			after = rest
		} else {
			b.WriteString("\x1b[")
		}
		text = after
	}
}

// Plural puts a count before a noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
