package test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// spinner starts a daemon, prints the worker's id and the daemon's, and spins.
var spinner = map[string]string{
	"a_test.ts": `
		import { test } from "avril:test";
		import { run } from "avril:std";
		test("quick", () => {});
		test({ name: "endless", timeout: Infinity, async fn() {
			const pids = await run("sh", ["-c", "setsid sleep 300 >/dev/null 2>&1 & echo [$PPID,$!]"]).json();
			console.log("pids", ...pids);
			for (;;);
		} });
		test("unreached", () => {});`,
	"b_test.ts": `import { test } from "avril:test"; test("next file", () => {});`,
}

// isRunning takes a zombie for gone: a container's init may never reap it.
func isRunning(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func wantGone(t *testing.T, pids []int) {
	t.Helper()
	for _, pid := range pids {
		if isRunning(pid) {
			t.Errorf("process %d is left behind", pid)
		}
	}
}

func TestSignalSaysWhatWasRunning(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		r := prepareLive(t, spinner, "--junit=out.xml").start()
		pids := r.pids()
		r.check(r.cmd.Process.Signal(signal))
		cause := "interrupted by " + unix.SignalName(signal)
		wantText(t, r.finish(code), cause+" while running ./a_test.ts > endless\n1 file not run\ntest result: FAILED. 1 passed; 1 failed;")
		wantGone(t, pids)
		junit, err := os.ReadFile(r.path("out.xml"))
		r.check(err)
		wantText(t, string(junit), `name="quick"`, `<failure message="Error: `+cause, "</testsuites>")
	}
}

func TestSignalAsProcessOne(t *testing.T) {
	r := prepareLive(t, spinner)
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	probe, err := os.StartProcess(binary, []string{"avril"}, &os.ProcAttr{Sys: r.cmd.SysProcAttr})
	if err != nil {
		t.Skip("no PID namespace here:", err)
	}
	_, _ = probe.Wait()
	r.start().pids()
	r.check(r.cmd.Process.Signal(syscall.SIGTERM))
	wantText(t, r.finish(143), "while running ./a_test.ts > endless")
}

func TestKilledRunnerTakesEverythingWithIt(t *testing.T) {
	r := prepareLive(t, spinner).start()
	pids := r.pids()
	r.check(r.cmd.Process.Kill())
	r.eventually("the worker and the daemon to die", func() bool { return !isRunning(pids[0]) && !isRunning(pids[1]) })
}

func TestLostWorkerLeavesNothingBehind(t *testing.T) {
	for signal, cause := range map[syscall.Signal]string{syscall.SIGKILL: "crashed (SIGKILL)", syscall.SIGSTOP: "was frozen"} {
		t.Run(unix.SignalName(signal), func(t *testing.T) {
			t.Parallel()
			r := prepareLive(t, spinner).start()
			pids := r.pids()
			r.check(syscall.Kill(pids[0], signal))
			wantText(t, r.until("ok - next file"), "FAILED - endless", cause, "FAILED - unreached")
			wantGone(t, pids)
			r.finish(1)
		})
	}
}

func TestClosedPipeEndsTheRunQuietly(t *testing.T) {
	r := prepareLive(t, spinner).start()
	pids := r.pids()
	r.check(r.output.Close())
	r.finish(141)
	wantGone(t, pids)
	if r.stderr.Len() > 0 {
		t.Errorf("stderr has %q", r.stderr.String())
	}
}

func TestSlowPipeLosesNothingAndHoldsNothingUp(t *testing.T) {
	const lines = 20_000
	padding := strings.Repeat("x", 1000)
	r := prepareLive(t, map[string]string{"a_test.ts": fmt.Sprintf(`
		import { test } from "avril:test";
		import { writeTextFile } from "avril:fs";
		test({ name: "floods", timeout: Infinity, fn() { for (let i = 0; i < %d; i++) console.log(i, %q); } });
		test("ends unread", () => writeTextFile("done", ""));`, lines, padding)}).start()
	r.eventually("the tests to end before anything is read", func() bool {
		_, err := os.Stat(r.path("done"))
		return err == nil
	})
	want := new(strings.Builder)
	for i := range lines {
		fmt.Fprintln(want, i, padding)
	}
	if got := r.finish(0); !strings.HasPrefix(got, "Check ./a_test.ts\n"+want.String()+"ok - floods") {
		t.Errorf("the %d bytes of output are not what was printed", len(got))
	}
}

func (r *liveRun) startOnTerminal() *liveRun {
	r.t.Helper()
	near, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	r.check(err)
	r.check(unix.IoctlSetPointerInt(int(near.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(near.Fd()), unix.TIOCGPTN)
	r.check(err)
	far, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	r.check(err)
	return r.startOn(near, far)
}

func TestTerminalGetsColourAndALiveLine(t *testing.T) {
	for _, noColor := range []string{"", "1"} {
		r := prepareLive(t, map[string]string{"a_test.ts": `
			import { test } from "avril:test";
			import { exists } from "avril:fs";
			test({ name: "waits~", timeout: Infinity, async fn() { while (!(await exists("seen"))); } });`})
		r.cmd.Env = append(r.cmd.Env, "NO_COLOR="+noColor)
		live, err := r.startOnTerminal().lines.ReadString('~')
		r.check(err)
		wantText(t, live, "[0/1 files, ", "s] ./a_test.ts > waits~")
		r.write("seen", "")
		rest := r.finish(0)
		if noColor == "" {
			wantText(t, rest, " \r\x1b[32mok\x1b[0m - waits~")
		} else if wantText(t, rest, " \rok - waits~"); strings.Contains(live+rest, "\x1b") {
			t.Errorf("an escape sequence under NO_COLOR: %q", live+rest)
		}
	}
}
