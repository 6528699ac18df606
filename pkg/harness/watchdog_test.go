package harness

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"avril/pkg/guest"
	"avril/pkg/options"
	"avril/pkg/report"
)

// failures runs one file under the watchdog, and returns the text of all that failed.
func failures(t *testing.T, r *guest.Runtime, source string) string {
	t.Helper()
	job := options.Job{Entry: filepath.Join(r.Options.Cwd, filepath.Base(t.Name())+".mjs")}
	if err := os.WriteFile(job.Entry, []byte(`import { before, test } from "node:test";`+source), 0o600); err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	var text strings.Builder
	emit := func(e *report.Event) {
		mu.Lock()
		defer mu.Unlock()
		if e.Failure != nil {
			text.WriteString(e.Failure.Detail + "\n")
		}
	}
	f := Prepare(r, job, emit)
	defer f.Dispose()
	defer f.Close()
	var watchdog sync.WaitGroup
	over := make(chan struct{})
	watch := func() {
		for {
			select {
			case <-over:
				return
			case now := <-time.After(20 * time.Millisecond):
				f.Watch(now)
			}
		}
	}
	f.Run(NewLedger(r, job, emit), func() { watchdog.Go(watch) })
	close(over)
	watchdog.Wait()
	return text.String()
}

func TestPatience(t *testing.T) {
	if patience != 10*time.Minute {
		t.Fatalf("patience is %v, and the manual says 10 minutes", patience)
	}
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = time.Second
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	o := &options.Options{Cwd: t.TempDir(), MaxHeapMB: 256, Test: options.Test{ProgressTimeout: 500 * time.Millisecond}}
	r, err := guest.NewRuntime(o, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Loader.Close()

	const forever = `new Promise(() => setInterval(() => {}, 10))`
	for name, source := range map[string]string{
		"test":     `test("a", () => ` + forever + `);`,
		"hook":     `before(() => ` + forever + `); test("a", () => {});`,
		"toplevel": `await ` + forever + `;`,
		"blocking": `import { execSync } from "node:child_process"; test("a", () => execSync("exec sleep 60"));`,
	} {
		t.Run(name, func(t *testing.T) {
			if got := failures(t, r, source); !strings.Contains(got, "no progress for 1s\npending:") {
				t.Errorf("got %q", got)
			}
		})
	}
	t.Run("progress", func(t *testing.T) {
		if got := failures(t, r, `for (const name of "abcde") test(name, (t, done) => setTimeout(done, 300));`); got != "" {
			t.Errorf("tests that keep ending were stopped: %q", got)
		}
	})
}
