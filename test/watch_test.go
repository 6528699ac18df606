package test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// wantRun reads the next run, and checks which files it held.
func (r *liveRun) wantRun(files string, parts ...string) {
	r.t.Helper()
	output := r.until("test result: ")
	var checked []string
	for line := range strings.Lines(output) {
		if name, found := strings.CutPrefix(line, "Check ./"); found {
			checked = append(checked, strings.TrimSuffix(name, "_test.ts\n"))
		}
	}
	if got := strings.Join(checked, " "); got != files {
		r.t.Fatalf("ran %q, want %q:\n%s", got, files, output)
	}
	wantText(r.t, output, parts...)
}

// save replaces a file as editors do.
func (r *liveRun) save(name, text string) {
	r.t.Helper()
	r.write(name+".tmp", text)
	r.check(os.Rename(r.path(name+".tmp"), r.path(name)))
}

func TestWatchRerunsWhatAChangeAffects(t *testing.T) {
	t.Parallel()
	r := prepareLive(t, map[string]string{
		"a_test.ts": `
			import { test } from "avril:test";
			import { value } from "./src/value.ts";
			test("a", () => console.log("value", value()));`,
		"b_test.ts":    `await import("./src/" + "computed.ts");`,
		"src/value.ts": `export const value = () => 1;`, "src/computed.ts": "", "fixture.txt": "",
	}, "--watch", "--timeout=300", "--junit=out.xml").start()
	r.wantRun("a b", "value 1")

	r.save("src/value.ts", `export const value = () => 2;`)
	r.wantRun("a", "value 2")
	r.save("src/value.ts", `export const = ;`)
	r.wantRun("a", "SyntaxError")
	r.save("src/value.ts", `export const value = () => { for (;;); };`)
	r.wantRun("a", "timed out")
	r.save("src/value.ts", `export const value = () => [].includes.call({ length: 2 ** 50 }, 1);`)
	r.wantRun("a", "ignored termination")
	r.save("src/computed.ts", `console.log("computed");`)
	r.wantRun("b", "computed")
	r.save("src/value.ts", `export { value } from "./later/value.ts";`)
	r.wantRun("a", "FAILED")
	r.save("src/later/value.ts", `export const value = () => 3;`)
	r.wantRun("a", "value 3", "test result: ok")

	r.save("new/deep/c_test.ts", "")
	r.wantRun("new/deep/c")
	r.check(os.RemoveAll(r.path("new")))
	r.save("fixture.txt", "changed")
	r.wantRun("a b")

	r.check(r.cmd.Process.Signal(syscall.SIGINT))
	if rest := r.finish(130); rest != "" {
		t.Errorf("more output: %s", rest)
	}
}

func TestWatchPassesOverIgnoredFilesAndTheTestsOwnWrites(t *testing.T) {
	t.Parallel()
	r := prepareLive(t, map[string]string{
		"a_test.ts": `
			import { writeTextFile } from "avril:fs";
			await writeTextFile("result.txt", String(Math.random()));`,
		"b_test.ts": "", ".gitignore": "*.log\n",
	}, "--watch")
	if err := exec.Command("git", "init", "-q", r.cmd.Dir).Run(); err != nil {
		t.Skip("no git:", err)
	}
	r.start().wantRun("a b")
	r.write("server.log", "")
	r.write(".a_test.ts.swp", "")
	for _, name := range []string{"b", "a", "b"} {
		text, err := os.ReadFile(r.path(name + "_test.ts"))
		r.check(err)
		r.save(name+"_test.ts", string(text)+"\n")
		r.wantRun(name)
	}
}

func TestWatchKeepsTheCoverageOfFilesThatDidNotRunAgain(t *testing.T) {
	t.Parallel()
	r := prepareLive(t, map[string]string{
		"a_test.ts": `import { a } from "./lib.ts"; a();`,
		"b_test.ts": `import { b } from "./lib.ts"; b();`,
		"lib.ts":    "export function a() {\n  return 1;\n}\nexport function b() {\n  return 2;\n}\n",
	}, "--watch", "--coverage").start()
	r.wantRun("a b", "./lib.ts   100.0%")
	r.save("a_test.ts", `import "./lib.ts";`)
	r.wantRun("a", "50.0%  2-3\n")
	r.save("lib.ts", "export function a() {}\nexport function b() {}\n")
	r.wantRun("a b", "./lib.ts   100.0%", "50.0%\n")
}

func TestWatchFollowsAvrilConf(t *testing.T) {
	t.Parallel()
	r := prepareLive(t, map[string]string{
		"a_test.ts":  `import "chosen";`,
		"avril.conf": `imports: { chosen: "./one.ts" }`,
		"one.ts":     `console.log("the first");`, "two.ts": `console.log("the second");`,
	}, "--watch").start()
	r.wantRun("a", "the first")
	r.save("avril.conf", `imports: { chosen: "./two.ts" }`)
	r.wantRun("a", "the second")
	r.save("avril.conf", `imports: {`)
	r.wantRun("a", "avril.conf:1:10", "test result: FAILED")
	r.save("avril.conf", `imports: { chosen: "./one.ts" }`)
	r.wantRun("a", "the first", "test result: ok")
}
