package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"
)

type junitCase struct {
	name     string
	duration time.Duration
	// element is "failure", "skipped", "flakyFailure", or empty for a plain pass.
	element, message, detail string
}

type junitTotals struct {
	tests, failures, skipped int
	duration                 time.Duration
}

func (t *junitTotals) add(cases []junitCase, duration time.Duration) {
	t.tests += len(cases)
	t.duration += duration
	for _, c := range cases {
		switch c.element {
		case "failure":
			t.failures++
		case "skipped":
			t.skipped++
		}
	}
}

func (t junitTotals) String() string {
	return fmt.Sprintf(`tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"`,
		t.tests, t.failures, t.skipped, t.duration.Seconds())
}

// WriteJUnit writes the files that ran as JUnit XML. It needs Settings.KeepPassed.
func (r *Run) WriteJUnit(to io.Writer) error {
	var total junitTotals
	cases := make([][]junitCase, len(r.files))
	for i, f := range r.files {
		cases[i] = f.junitCases()
		total.add(cases[i], f.duration)
	}
	w := bufio.NewWriter(to)
	// The first error sticks to w, and Flush returns it.
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
	printf("%s<testsuites name=\"avril test\" %s>\n", xml.Header, total)
	for i, f := range r.files {
		if !f.Started() {
			continue
		}
		var suite junitTotals
		suite.add(cases[i], f.duration)
		name, path := escapeXML(f.Name), escapeXML(strings.TrimPrefix(f.Name, "./"))
		printf("  <testsuite name=\"%s\" %s timestamp=\"%s\">\n", name, suite, f.startedAt.UTC().Format("2006-01-02T15:04:05"))
		for _, c := range cases[i] {
			printf(`    <testcase name="%s" classname="%s" file="%s" time="%.3f"`, escapeXML(c.name), name, path, c.duration.Seconds())
			if c.element == "" {
				printf("/>\n")
				continue
			}
			printf(">\n      <%s message=\"%s\">%s</%[1]s>\n    </testcase>\n",
				c.element, escapeXML(c.message), strings.ReplaceAll(escapeXML(c.detail), "&#xA;", "\n"))
		}
		printf("  </testsuite>\n")
	}
	printf("</testsuites>\n")
	return w.Flush()
}

// escapeXML also replaces what XML cannot hold at all, such as NUL, with U+FFFD.
func escapeXML(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(stripColor(text))) // A Builder never fails.
	return b.String()
}

func (f *File) junitCases() []junitCase {
	flaky := map[string]*Failure{}
	if first := f.firstAttempt(); first != nil {
		for _, p := range first.problems() {
			flaky[p.title] = p.cause
		}
	}
	var cases []junitCase
	for _, n := range f.nodes {
		if n == nil || !n.ended || !n.reportable() {
			continue
		}
		c := junitCase{name: n.title(), duration: n.duration}
		if n.status == Failed {
			c.element, c.message, c.detail = "failure", n.rootCause().headline(), n.detailWithSteps()
		} else if n.status != Passed {
			c.element, c.message = "skipped", n.note()
		} else if cause := flaky[" > "+c.name]; cause != nil {
			c.element, c.message, c.detail = "flakyFailure", cause.headline(), cause.Detail
		}
		cases = append(cases, c)
	}
	if len(f.errors) > 0 {
		details := make([]string, len(f.errors))
		for i, failure := range f.errors {
			details[i] = failure.Detail
		}
		cases = append(cases, junitCase{f.Name, 0, "failure", f.errors[0].headline(), strings.Join(details, "\n")})
	} else if cause := flaky[""]; cause != nil {
		cases = append(cases, junitCase{f.Name, 0, "flakyFailure", cause.headline(), cause.Detail})
	}
	return cases
}

// detailWithSteps adds the failed steps, which have no case of their own.
func (n *node) detailWithSteps() string {
	details := []string{n.failure.Detail}
	for _, child := range n.failedChildren {
		if child.role == Step {
			details = append(details, child.title()+": "+child.detailWithSteps())
		}
	}
	return strings.Join(details, "\n")
}
