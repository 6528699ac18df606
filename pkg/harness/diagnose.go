package harness

import (
	"strings"
	"time"

	"avril/pkg/harness/engine"
	"avril/pkg/report"
)

const (
	maxSamples     = 20
	samplePatience = 100 * time.Millisecond
)

// diagnose adds where the guest is spinning. A microtask chain often has no frames, so it tries again.
func (f *File) diagnose(failure report.Failure) *report.Failure {
	for range maxSamples {
		frames, answered := f.guest.Isolate.Sample(samplePatience)
		if !answered {
			failure.Detail += "\nV8 did not answer: it is inside one long native operation"
			break
		}
		var lines []string
		for _, frame := range frames {
			lines = append(lines, frame.String())
		}
		if mapped := f.guest.RemapStack(strings.Join(lines, "\n")); mapped != "" {
			failure.Detail += "\n" + mapped
			break
		}
		time.Sleep(time.Millisecond)
	}
	placed := engine.NewFailure(failure.Detail)
	placed.Timeout = true
	return placed
}
