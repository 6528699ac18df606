package report

import "fmt"

// messagesPerPlace bounds the list when a message holds the random value that caused it.
const messagesPerPlace = 5

// tally is how one test fared over the rounds of --repeat.
type tally struct {
	file, title string
	failed      int
	// last is the round that failed last, so that tests that share a name count once in it.
	last     *File
	ways     []*way
	unlisted int
}

// way is one distinct failure, with the first seed that gave it.
type way struct {
	place, message string
	seed           uint64
	count          int
}

func (t *tally) add(f *File, cause *Failure) {
	if t.last != f {
		t.failed++
		t.last = f
	}
	next := &way{fmt.Sprint(cause.Path, ":", cause.Line), cause.headline(), f.Seed, 1}
	atPlace := 0
	for _, known := range t.ways {
		if known.place != next.place {
			continue
		}
		if known.message == next.message {
			known.count++
			return
		}
		atPlace++
	}
	if atPlace < messagesPerPlace {
		t.ways = append(t.ways, next)
	} else {
		t.unlisted++
	}
}

func (r *Run) listRepeats(out *section) {
	var tallies []*tally
	byTitle, rounds, seeds := map[string]*tally{}, map[string]int{}, map[uint64]bool{}
	for _, f := range r.files {
		if !f.Started() {
			continue
		}
		rounds[f.Name]++
		seeds[f.Seed] = true
		for _, p := range f.problems() {
			title := f.Name + p.title
			if byTitle[title] == nil {
				byTitle[title] = &tally{file: f.Name, title: title}
				tallies = append(tallies, byTitle[title])
			}
			byTitle[title].add(f, p.cause)
		}
	}
	if len(tallies) == 0 {
		out.linef("no failures with %s", Plural(len(seeds), "seed"))
		return
	}
	out.linef("failures with %s:", Plural(len(seeds), "seed"))
	for _, t := range tallies {
		out.linef("  %s: failed %d of %s", oneLine(t.title), t.failed, Plural(rounds[t.file], "run"))
		for _, w := range t.ways {
			out.linef("    %s: %s", Plural(w.count, "time"), oneLine(w.message))
			out.linef("      reproduce: %s", r.replayCommand(t.file, r.settings.Replay.Filter, w.seed))
		}
		if t.unlisted > 0 {
			out.linef("    %s with other messages from the same lines", Plural(t.unlisted, "time"))
		}
	}
}
