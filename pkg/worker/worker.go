// Package worker is the process in which guest code runs: a worker of `avril test`, or `avril run` itself.
package worker

import (
	"errors"
	"fmt"
	"io"
	"os"

	"avril/pkg/guest"
	"avril/pkg/proctree"
	"avril/pkg/report"
	"avril/pkg/v8host"
	"avril/pkg/wire"
)

// EngineVersion is V8's version.
func EngineVersion() string { return v8host.Version() }

// Main serves the runner that started this process, and returns the exit code.
func Main() int {
	if err := serve(); err != nil && !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, "avril-fatal:", err)
		return 1
	}
	return 0
}

func serve() error {
	proctree.Adopt()
	defer proctree.KillDescendants()
	link, err := wire.Connect()
	if err != nil {
		return err
	}
	o, err := link.Options()
	if err != nil {
		return err
	}
	q := &queue{emit: link.Emit}
	q.runtime, err = guest.NewRuntime(o, func(text string) {
		q.touch()
		link.Emit(&report.Event{Kind: report.Progress, Text: text})
	})
	if err != nil {
		return err
	}
	defer q.runtime.Loader.Close()
	go q.watch()
	return q.serve(link.NextJob)
}
