// Package harness is one test file's life: it is prepared, run under a watchdog, and put away.
package harness

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"avril/pkg/guest"
	"avril/pkg/harness/engine"
	"avril/pkg/op"
	"avril/pkg/options"
	"avril/pkg/proctree"
	"avril/pkg/report"
	"avril/pkg/v8host"
)

const engineScript = "harness/engine/engine"

// File is an isolate with a test file loaded in it.
type File struct {
	runtime *guest.Runtime
	emit    func(*report.Event)
	guest   *guest.Guest
	ledger  *engine.Ledger
	entry   int
	// err is why the file cannot run.
	err error
	// patient says that node:test's rules for waiting apply.
	patient atomic.Bool
}

// Prepare makes the isolate and loads the job's file. None of the file's code runs,
// and nothing is emitted, so it may overlap with earlier files.
func Prepare(r *guest.Runtime, job options.Job, emit func(*report.Event)) *File {
	f := &File{runtime: r, emit: emit}
	f.guest, f.err = r.NewGuest(job.Entry, job.Env)
	host := f.guest.Host
	host.Testing, host.Write, host.Block = true, f.write, f.block
	op.State[engine.Binding](host).Patient = func() { f.patient.Store(true) }
	if f.err == nil {
		f.Load(job)
	}
	return f
}

// Load makes job the isolate's next file.
func (f *File) Load(job options.Job) {
	f.guest.Host.LogDir = job.LogDir
	f.entry, f.err = f.guest.Load(job.Entry)
}

// Current reports whether preparing the file again would give the same.
func (f *File) Current() bool { return f.err == nil && f.guest.Current() }

// NewLedger starts the record of a job, and its clock.
func NewLedger(r *guest.Runtime, job options.Job, emit func(*report.Event)) *engine.Ledger {
	t := r.Options.Test
	settings := engine.Settings{Filter: t.Filter, NoRun: t.NoRun, Only: t.Only, ForbidOnly: t.ForbidOnly, Shuffle: t.Shuffle, Bail: job.Bail}
	if t.Timeout != nil {
		settings.Timeout = new(float64(*t.Timeout) / float64(time.Millisecond))
	}
	return engine.NewLedger(engine.Config{Settings: settings, MaxHeapMB: r.Options.MaxHeapMB, Seed: fileSeed(r, job), Emit: emit})
}

// fileSeed depends on nothing that differs between checkouts, shards or workers.
func fileSeed(r *guest.Runtime, job options.Job) [2]uint64 {
	name := job.Entry
	if relative, err := filepath.Rel(r.Loader.Root(), name); err == nil {
		name = relative
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", job.Seed, name))
	return [2]uint64{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// Run runs the file's tests. From the call to started until it returns, the watchdog must be calling Watch.
func (f *File) Run(ledger *engine.Ledger, started func()) *report.FileResult {
	f.ledger = ledger
	ledger.Halt, ledger.Stuck = f.guest.Halt, f.stuck
	f.guest.OnOutOfMemory = func() { ledger.Seal(&report.Failure{Detail: "Error: " + v8host.OutOfMemory()}) }
	op.State[engine.Binding](f.guest.Host).Ledger = ledger
	finish := f.measure()
	started()
	err := f.err
	if err == nil {
		err = f.guest.Call("invoke", nil, engineScript, "runFile", f.entry)
	}
	if err == nil {
		err = f.guest.Run(f.expire)
	}
	if errors.Is(err, v8host.ErrTerminated) {
		ledger.Seal(&report.Failure{Detail: "Error: the file was terminated"})
	} else if err != nil {
		ledger.Seal(engine.NewFailure(f.guest.Explain(err)))
	}
	result := ledger.Result()
	finish(result)
	if f.runtime.Options.Test.TrackModules {
		result.Modules = f.guest.Session().Files()
	}
	return result
}

func (f *File) write(fd int, data []byte) error {
	kind := report.Stdout
	if fd == 2 {
		kind = report.Stderr
	}
	f.emit(&report.Event{Kind: kind, Text: string(data)})
	return nil
}

// Reusable reports whether the isolate can take another file.
func (f *File) Reusable() bool { return !f.guest.Isolate.Terminated() }

// ChangedFiles reports whether later files have to be checked against the disk again.
func (f *File) ChangedFiles() bool { return f.guest.ChangedFiles() }

// Close ends the file's sockets, children and their descendants.
func (f *File) Close() {
	f.guest.Close()
	if f.guest.Host.Spawned.Load() {
		proctree.KillDescendants()
	}
}

// Large reports whether the isolate has to be gone before another runs, as they share a limit.
func (f *File) Large() bool {
	return f.guest.Isolate.Memory() > min(64, f.runtime.Options.MaxHeapMB/4)<<20
}

// SaveCode caches what the file's run compiled.
func (f *File) SaveCode() {
	if f.ledger != nil {
		f.guest.SaveCode()
	}
}

// Dispose frees a closed file.
func (f *File) Dispose() { f.guest.Dispose() }
