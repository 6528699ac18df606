package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Replay is what a reproduce line needs to know of the command that was typed.
type Replay struct {
	// Flags are those that can change a verdict, except --filter and --seed.
	Flags []string
	// Filter is the run's own --filter.
	Filter string
	// Shuffle says that the order of tests depends on the seed.
	Shuffle bool
	// Selection stands in for the file when files share an isolate, and so their state.
	Selection []string
}

func (f *File) wantsReplay(failure *Failure) bool {
	return failure.Timeout || failure.Random || f.run.settings.Replay.Shuffle
}

// printReplay prints the command that makes n fail again, or the file when n is nil.
// A test and its steps share one such line.
func (f *File) printReplay(n *node) {
	depth := 0
	if n != nil {
		if test := n.outerTest(); n.replayed || test != nil && test.replayed {
			return
		}
		for above := n; above != nil; above = above.parent {
			above.replayed = true
		}
		depth = n.depth
	}
	f.printLine(depth+1, label{}, "reproduce: ", f.run.replayCommand(f.Name, f.filterFor(n), f.Seed))
}

// filterFor narrows the run's filter to n's test, if that test ran first and would again.
func (f *File) filterFor(n *node) string {
	replay := f.run.settings.Replay
	test := n.outerTest()
	if test == nil || !test.started || f.testsBegun > 1 || replay.Selection != nil {
		return replay.Filter
	}
	untypable := func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }
	alsoSelected := func(other *node) bool {
		return other != nil && other.outerTest() != test && strings.Contains(other.name, test.name)
	}
	if strings.ContainsFunc(test.name, untypable) || !strings.Contains(test.name, replay.Filter) ||
		replay.Shuffle && slices.ContainsFunc(f.nodes, alsoSelected) {
		return replay.Filter
	}
	return test.name
}

func (r *Run) replayCommand(file, filter string, seed uint64) string {
	replay := r.settings.Replay
	args := []string{file}
	if replay.Selection != nil {
		args = slices.Clone(replay.Selection)
	}
	args = append(args, replay.Flags...)
	if filter != "" {
		args = append(args, "--filter="+filter)
	}
	return TestCommand(append(args, "--seed="+strconv.FormatUint(seed, 10)))
}

// TestCommand returns `avril test` with the given arguments, quoted for a POSIX shell.
func TestCommand(args []string) string {
	var b strings.Builder
	b.WriteString("avril test")
	for _, arg := range args {
		b.WriteByte(' ')
		if name, value, found := strings.Cut(arg, "="); found && strings.HasPrefix(name, "--") {
			b.WriteString(shellQuote(name) + "=" + shellQuote(value))
		} else {
			b.WriteString(shellQuote(arg))
		}
	}
	return b.String()
}

func shellQuote(word string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./,:@+", r)
	}
	if word != "" && !strings.ContainsFunc(word, special) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
