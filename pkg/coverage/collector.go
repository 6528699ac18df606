package coverage

import (
	"cmp"
	"maps"
	"slices"
)

// Collector merges the coverage of test files, over one run or many.
type Collector struct {
	remember bool
	outlines map[key]*outline
	sums     map[key]*script
	// latest and earlier hold each test file's attempts, in this run and before it, if they are to be remembered.
	latest, earlier map[string][]scriptCounts
}

type scriptCounts struct {
	key    key
	counts reader
}

// NewCollector returns an empty Collector. With remember, each report
// includes the last results of the test files that did not run again.
func NewCollector(remember bool) *Collector {
	return &Collector{
		remember: remember,
		outlines: map[key]*outline{}, sums: map[key]*script{},
		latest: map[string][]scriptCounts{}, earlier: map[string][]scriptCounts{},
	}
}

// Add takes what a Recorder made of one attempt at a test file, or nil if its worker died.
func (c *Collector) Add(testFile string, encoded []byte) {
	kept := c.latest[testFile]
	for r := reader(encoded); len(r) > 0; {
		k := key(r.take(len(key{})))
		if outline := r.sized(); len(outline) > 0 && c.outlines[k] == nil {
			c.outlines[k] = decodeOutline(outline)
		}
		if counts := r.sized(); c.remember {
			kept = append(kept, scriptCounts{k, slices.Clone(counts)})
		} else {
			c.sum(k, counts)
		}
	}
	c.latest[testFile] = kept
}

func (c *Collector) sum(k key, counts reader) {
	s := c.sums[k]
	if s == nil {
		s = &script{functions: map[identity]*function{}}
		c.sums[k] = s
	}
	s.add(counts)
}

// Report is the coverage of source files, in the order of their paths.
type Report []*file

// Report ends a run. testFiles are all that there now are, and are left out.
func (c *Collector) Report(testFiles map[string]bool) Report {
	maps.Copy(c.earlier, c.latest)
	clear(c.latest)
	maps.DeleteFunc(c.earlier, func(path string, _ []scriptCounts) bool { return !testFiles[path] })
	for _, scripts := range c.earlier {
		for _, s := range scripts {
			c.sum(s.key, s.counts)
		}
	}

	var report Report
	byPath := map[string]*file{}
	for k, s := range c.sums {
		o := c.outlines[k]
		files := make([]*file, len(o.sources))
		for i, path := range o.sources {
			// Readers of LCOV refuse a file that is not there, such as one that a test made and removed.
			if byPath[path] == nil && Covers(path) && !testFiles[path] && exists(path) {
				byPath[path] = newFile(path)
				report = append(report, byPath[path])
			}
			files[i] = byPath[path]
		}
		s.settle()
		s.addTo(files, o)
	}
	clear(c.sums)
	slices.SortFunc(report, func(a, b *file) int { return cmp.Compare(a.path, b.path) })
	return report
}
