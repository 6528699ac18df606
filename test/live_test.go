package test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// liveLimit only keeps a broken build from hanging the suite.
const liveLimit = 60 * time.Second

// liveRun is an avril process that a test reads from and acts on while it runs.
type liveRun struct {
	t      *testing.T
	cmd    *exec.Cmd
	output *os.File
	lines  *bufio.Reader
	stderr strings.Builder
}

// prepareLive writes a project and sets up `avril test` in it. The caller may adjust cmd before start.
func prepareLive(t *testing.T, files map[string]string, args ...string) *liveRun {
	t.Helper()
	r := &liveRun{t: t, cmd: exec.Command(binary, append([]string{"test"}, args...)...)}
	r.cmd.Dir = t.TempDir()
	r.cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "XDG_CACHE_HOME=" + sharedCache, "TERM=xterm"}
	r.cmd.Stderr = &r.stderr
	for name, text := range files {
		r.write(name, text)
	}
	return r
}

func (r *liveRun) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *liveRun) path(name string) string { return filepath.Join(r.cmd.Dir, name) }

func (r *liveRun) write(name, text string) {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	r.check(os.WriteFile(r.path(name), []byte(text), 0o666))
}

func (r *liveRun) start() *liveRun {
	r.t.Helper()
	near, far, err := os.Pipe()
	r.check(err)
	return r.startOn(near, far)
}

// startOn makes far the run's stdout, and reads from near.
func (r *liveRun) startOn(near, far *os.File) *liveRun {
	r.t.Helper()
	r.cmd.Stdout, r.output, r.lines = far, near, bufio.NewReader(near)
	r.check(errors.Join(r.cmd.Start(), far.Close()))
	limit := time.AfterFunc(liveLimit, func() { _ = r.cmd.Process.Kill() })
	r.t.Cleanup(func() {
		limit.Stop()
		_ = errors.Join(r.cmd.Process.Signal(syscall.SIGTERM), r.cmd.Wait(), near.Close())
	})
	return r
}

// until reads through the first line that starts with prefix, and returns all that it read.
func (r *liveRun) until(prefix string) string {
	r.t.Helper()
	var read strings.Builder
	for {
		line, err := r.lines.ReadString('\n')
		if read.WriteString(line); strings.HasPrefix(line, prefix) {
			return read.String()
		} else if err != nil {
			r.t.Fatalf("no line starts with %q in:\n%s", prefix, read.String())
		}
	}
}

// pids reads the numbers that the guest prints after "pids".
func (r *liveRun) pids() (pids []int) {
	r.t.Helper()
	_, line, _ := strings.Cut(r.until("pids "), "pids ")
	for word := range strings.FieldsSeq(line) {
		pid, err := strconv.Atoi(word)
		r.check(err)
		pids = append(pids, pid)
	}
	return pids
}

// finish returns the rest of stdout, and checks the exit code.
func (r *liveRun) finish(code int) string {
	r.t.Helper()
	rest, _ := io.ReadAll(r.lines) // A closed pipe or terminal ends in an error.
	_ = r.cmd.Wait()
	if got := r.cmd.ProcessState.ExitCode(); got != code {
		r.t.Errorf("exit code %d, want %d, after:\n%.2000s%s", got, code, rest, r.stderr.String())
	}
	return string(rest)
}

func (r *liveRun) eventually(what string, happened func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(liveLimit); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
