// Package profile records where an isolate spends its time, in the .cpuprofile format of Chrome DevTools.
package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"avril/pkg/stack"
	"avril/pkg/v8host"
)

// interval is the time between samples, in microseconds.
const interval = 1000

// Profile is the protocol's Profiler.Profile. Times are in microseconds.
type Profile struct {
	Nodes      []*node `json:"nodes"`
	StartTime  int64   `json:"startTime"`
	EndTime    int64   `json:"endTime"`
	Samples    []int   `json:"samples"`
	TimeDeltas []int64 `json:"timeDeltas"`
}

type node struct {
	ID            int        `json:"id"`
	CallFrame     callFrame  `json:"callFrame"`
	HitCount      int        `json:"hitCount"`
	Children      []int      `json:"children,omitempty"`
	PositionTicks []lineTick `json:"positionTicks,omitempty"`
}

// callFrame's line and column start at 0.
type callFrame struct {
	FunctionName string `json:"functionName"`
	ScriptID     string `json:"scriptId"`
	URL          string `json:"url"`
	LineNumber   int    `json:"lineNumber"`
	ColumnNumber int    `json:"columnNumber"`
}

// lineTick's line starts at 1.
type lineTick struct {
	Line  int `json:"line"`
	Ticks int `json:"ticks"`
}

// Start begins sampling. V8 samples the thread that started it, so the goroutine stays
// on its thread until it calls stop, which works after a termination too.
func Start(isolate *v8host.Isolate) (stop func() (*Profile, error)) {
	runtime.LockOSThread()
	err := errors.Join(
		isolate.Inspect("Profiler.enable", nil, nil),
		isolate.Inspect("Profiler.setSamplingInterval", map[string]any{"interval": interval}, nil),
		isolate.Inspect("Profiler.start", nil, nil))
	return func() (*Profile, error) {
		defer runtime.UnlockOSThread()
		var result struct{ Profile Profile }
		if err == nil {
			err = isolate.Inspect("Profiler.stop", nil, &result)
		}
		if err != nil {
			return nil, err
		}
		result.Profile.markIdle()
		return &result.Profile, nil
	}
}

// markIdle fills long gaps. V8 takes no samples while the guest waits, and
// DevTools would charge the wait to whatever ran last.
func (p *Profile) markIdle() {
	const longGap = 5 * interval
	idle := &node{CallFrame: callFrame{FunctionName: "(idle)", ScriptID: "0", LineNumber: -1, ColumnNumber: -1}}
	for _, n := range p.Nodes {
		idle.ID = max(idle.ID, n.ID+1)
	}
	samples, deltas, now := []int{}, []int64{}, p.StartTime
	bridge := func(gap int64) (rest int64) {
		// At the usual interval, since some views give every sample the same weight.
		for ; gap > longGap; gap -= interval {
			samples, deltas = append(samples, idle.ID), append(deltas, interval)
			idle.HitCount++
		}
		return gap
	}
	for i, delta := range p.TimeDeltas {
		rest := bridge(delta)
		samples, deltas, now = append(samples, p.Samples[i]), append(deltas, rest), now+delta
	}
	bridge(p.EndTime - now)
	p.Samples, p.TimeDeltas = samples, deltas
	if idle.HitCount > 0 {
		p.Nodes[0].Children, p.Nodes = append(p.Nodes[0].Children, idle.ID), append(p.Nodes, idle)
	}
}

// Remap moves every place to the source. sourceMap gives a script's map, or nil.
func (p *Profile) Remap(sourceMap func(script string) *stack.Map) {
	for _, n := range p.Nodes {
		frame := &n.CallFrame
		if frame.FunctionName == "" && frame.ScriptID == "0" {
			frame.FunctionName = "(native)" // such as an op
		}
		m := sourceMap(frame.URL)
		if at, ok := m.Lookup(frame.LineNumber+1, frame.ColumnNumber+1); ok {
			frame.URL, frame.LineNumber, frame.ColumnNumber = at.Path, at.Line-1, at.Column-1
		}
		if m != nil {
			n.remapTicks(m)
		}
		if filepath.IsAbs(frame.URL) {
			frame.URL = (&url.URL{Scheme: "file", Path: frame.URL}).String()
		}
	}
}

func (n *node) remapTicks(m *stack.Map) {
	var ticks []lineTick
	index := map[int]int{}
	for _, tick := range n.PositionTicks {
		at, ok := m.Lookup(tick.Line, 1)
		if !ok || at.Path != n.CallFrame.URL {
			continue
		}
		if _, seen := index[at.Line]; !seen {
			index[at.Line], ticks = len(ticks), append(ticks, lineTick{Line: at.Line})
		}
		ticks[index[at.Line]].Ticks += tick.Ticks
	}
	n.PositionTicks = ticks
}

// Write makes dir/name.cpuprofile, or a numbered one if that is taken: it replaces nothing.
func (p *Profile) Write(dir, name string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for n, unique := 2, name; ; n++ {
		file, err := os.OpenFile(filepath.Join(dir, unique+".cpuprofile"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return errors.Join(json.NewEncoder(file).Encode(p), file.Close())
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		unique = fmt.Sprintf("%s-%d", name, n)
	}
}
