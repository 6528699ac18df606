// Package spin finds out where a guest that does not yield is stuck, and why.
// It runs only after the verdict, so passing tests pay nothing for it.
package spin

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"avril/pkg/guest"
	"avril/pkg/secret"
	"avril/pkg/stack"
	"avril/pkg/v8host"
)

const (
	wantedSamples = 10
	// Most samples of a microtask chain have no frames, so it gets hundreds of tries, close together.
	// On a busy machine, it takes longer than samplingTime to make minTries.
	minTries       = 150
	samplingTime   = 150 * time.Millisecond
	retryGap       = 50 * time.Microsecond
	sampleGap      = time.Millisecond
	samplePatience = 150 * time.Millisecond
	shownFrames    = 12
	shownWidth     = 160
)

// Probe examines one guest.
type Probe struct {
	Guest *guest.Guest
	// Whereabouts is the ledger's Blame.
	Whereabouts func(owner uint32) (text string, plain bool)
	NoLocals    bool
	Secrets     *secret.Masker

	// stacks are the samples that have the guest's own code in them, outermost frame first.
	stacks            [][]v8host.Frame
	owner             int
	microtasks, ticks bool
}

// Examine calls tell with all that is known so far, each time that it learns more.
func (p *Probe) Examine(tell func(findings string)) {
	answered := p.sample()
	if len(p.stacks) == 0 {
		tell(p.withoutStack(answered))
		return
	}
	cause, depth := p.cause(), p.sharedDepth()
	tell(p.describe(cause, depth))
	switch cause {
	case loop:
		depth = p.depthThatNeverReturns(depth)
	case microtaskChain:
		p.placeInChain(depth)
	}
	tell(p.describe(cause, depth))
	if !p.NoLocals && cause != wasm {
		tell(p.describe(cause, depth) + p.locals(cause, depth))
	}
}

func ours(f v8host.Frame) bool { return strings.HasPrefix(f.Script, "avril:") }

func (p *Probe) sample() (answered bool) {
	began := time.Now()
	for tries := 0; len(p.stacks) < wantedSamples && (tries < minTries || time.Since(began) < samplingTime); tries++ {
		s, ok := p.Guest.Isolate.Sample(samplePatience)
		if !ok {
			break
		}
		answered, p.microtasks = true, s.MicrotasksRan
		p.ticks = p.ticks || slices.ContainsFunc(s.Frames, func(f v8host.Frame) bool { return ours(f) && f.Function == "nextTick" })
		if slices.ContainsFunc(s.Frames, func(f v8host.Frame) bool { return !ours(f) }) {
			slices.Reverse(s.Frames)
			p.stacks, p.owner = append(p.stacks, s.Frames), s.Owner
			time.Sleep(sampleGap)
		} else {
			guest.Nap(retryGap)
		}
	}
	return answered
}

func (p *Probe) withoutStack(answered bool) string {
	switch op := p.Guest.RunningOp(); {
	case answered && p.microtasks:
		return "cause: " + microtaskChain
	case answered:
		return "cause: unknown, as no sample had the file's own code in it"
	case op != "":
		return "cause: a blocking wait, in " + op
	}
	return "cause: one long operation inside V8, which gives no stack (a huge BigInt, array or string?)"
}

const (
	loop           = "a loop that does not end"
	microtaskChain = "a chain of microtasks that starves the timers"
	tickChain      = "a chain of process.nextTick callbacks that starves the timers"
	backtracking   = "a RegExp that is backtracking"
	wasm           = "a loop in WebAssembly"
	blocking       = "a blocking wait, in Atomics.wait"
)

func top(frames []v8host.Frame) v8host.Frame { return frames[len(frames)-1] }

// cause relies on V8 answering JavaScript's interrupts only at loops and function
// entries: samples that all stand at one call were answered from inside it.
func (p *Probe) cause() string {
	first := top(p.stacks[0])
	everyTop := func(is func(v8host.Frame) bool) bool {
		return !slices.ContainsFunc(p.stacks, func(s []v8host.Frame) bool { return !is(top(s)) })
	}
	switch {
	case p.microtasks:
		return microtaskChain
	case p.ticks:
		return tickChain
	case everyTop(func(f v8host.Frame) bool { return f.Wasm }):
		return wasm
	case everyTop(func(f v8host.Frame) bool { return f == first }):
		switch called, _, _ := strings.Cut(p.codeAt(first), "("); called {
		case "test", "exec", "match", "matchAll", "replace", "replaceAll", "search", "split":
			return backtracking
		case "wait":
			return blocking
		}
	}
	return loop
}

// codeLines is the text that V8 ran.
func (p *Probe) codeLines(script string) []string {
	if m := p.Guest.Module(script); m != nil {
		return strings.Split(m.Code, "\n")
	}
	return nil
}

// codeAt is the rest of the frame's line.
func (p *Probe) codeAt(f v8host.Frame) string {
	lines := p.codeLines(f.Script)
	if f.Line < 1 || f.Line > len(lines) {
		return ""
	}
	units := utf16.Encode([]rune(lines[f.Line-1]))
	return string(utf16.Decode(units[min(max(f.Column-1, 0), len(units)):]))
}

// sharedDepth counts the frames, from the outermost, that are in every sample. It ends in the guest's own code.
func (p *Probe) sharedDepth() int {
	first := p.stacks[0]
	depth := len(first)
	for _, other := range p.stacks[1:] {
		n := 0
		for n < min(depth, len(other)) && first[n] == other[n] {
			n++
		}
		// The same function at another line is still shared.
		if n < min(depth, len(other)) && first[n].Function == other[n].Function && first[n].Script == other[n].Script {
			n++
		}
		depth = n
	}
	if own := p.ownDepth(depth); own > 0 {
		return own
	}
	return p.ownDepth(len(first))
}

func (p *Probe) ownDepth(depth int) int {
	for depth > 0 && ours(p.stacks[0][depth-1]) {
		depth--
	}
	return depth
}

// stackAt prefers a sample taken in the frame itself, which stands at the loop and not at one of its calls.
func (p *Probe) stackAt(depth int) []v8host.Frame {
	shared := p.stacks[0][:depth]
	for _, s := range p.stacks {
		if len(s) == depth && top(s).Script == top(shared).Script && top(s).Function == top(shared).Function {
			if code := p.codeAt(top(s)); strings.HasPrefix(code, "while") || strings.HasPrefix(code, "for") || strings.HasPrefix(code, "do") {
				return s
			}
		}
	}
	return shared
}

func (p *Probe) describe(cause string, depth int) string {
	var lines []string
	for _, frame := range slices.Backward(p.stackAt(depth)) {
		lines = append(lines, frame.String())
	}
	lines = strings.Split(p.Guest.RemapStack(strings.Join(lines, "\n")), "\n")
	lines = lines[:min(len(lines), shownFrames)]
	if source := p.sourceLine(lines); source != "" {
		lines = append(lines, source)
	}
	lines = append(lines, "cause: "+cause)
	if where, plain := p.Whereabouts(uint32(p.owner)); !plain {
		lines = append(lines, "it ran"+where)
	}
	return strings.Join(lines, "\n")
}

func (p *Probe) sourceLine(frames []string) string {
	for _, frame := range frames {
		at, ok := stack.First(frame)
		if !ok {
			continue
		}
		text, _ := p.Guest.Session().SourceText(at.Path)
		if lines := strings.Split(text, "\n"); text != "" && at.Line <= len(lines) {
			return fmt.Sprintf("  %d | %s", at.Line, shorten(p.Secrets.Scrub(strings.TrimRight(lines[at.Line-1], "\r")), shownWidth))
		}
		break
	}
	return ""
}

func shorten(text string, width int) string {
	for at := range text {
		if width--; width < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
