package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"avril/scripts/compat/suites"
)

const (
	bunVersion  = "1.5.0"
	denoVersion = "2.9.10"
)

// runner is one way to run a project's tests.
type runner struct {
	// family is the program, and name adds what tells it from the family's other runners.
	family, name string
	command      []string
	// header is the line of a test file that defines `test`.
	header string
	// cacheVar names the variable that places the runner's cache.
	cacheVar string
	// passed finds the count of passed tests in the output.
	passed *regexp.Regexp
}

func installRunners(which string) ([]*runner, error) {
	pattern, err := regexp.Compile(which)
	if err != nil {
		return nil, err
	}
	avril, err := filepath.Abs("bin/avril")
	if err != nil {
		return nil, err
	}
	node, err := suites.Node()
	if err != nil {
		return nil, err
	}
	bun, deno, err := installPeers()
	if err != nil {
		return nil, err
	}
	variants := func(base runner, flags ...string) (all []*runner) {
		for _, flag := range flags {
			r := base
			r.name, r.command = strings.TrimSpace(r.family+" "+flag), slices.Concat(r.command, strings.Fields(flag))
			all = append(all, &r)
		}
		return all
	}
	count := regexp.MustCompile
	all := slices.Concat(
		variants(runner{"avril", "", []string{avril, "test", "--timeout=600000"}, `import { test } from "avril:test";`, "XDG_CACHE_HOME", count(`result: \w+\. (\d+) passed`)}, "", "--parallel"),
		variants(runner{"bun", "", []string{bun, "test", "--timeout=30000"}, `import { test } from "bun:test";`, "BUN_RUNTIME_TRANSPILER_CACHE_PATH", count(`(?m)^ *(\d+) pass$`)}, "--isolate", "--parallel"),
		variants(runner{"deno", "", []string{deno, "test", "--no-check", "-A"}, `const test = Deno.test;`, "DENO_DIR", count(`\| (\d+) passed`)}, "--parallel"),
		variants(runner{"node", "", []string{node, "--test", "--test-reporter=spec", "--test-concurrency=" + strconv.Itoa(runtime.NumCPU())}, `import { test } from "node:test";`, "NODE_COMPILE_CACHE", count(`(?m)^ℹ pass (\d+)`)}, ""),
	)
	return slices.DeleteFunc(all, func(r *runner) bool { return !pattern.MatchString(r.name) }), nil
}

// installPeers takes the makers' own binary packages, so that no install script has to run.
func installPeers() (bun, deno string, err error) {
	cpu := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	bunPackage := "@oven/bun-" + runtime.GOOS + "-" + strings.Replace(cpu, "arm64", "aarch64", 1)
	denoPackage := "@deno/" + runtime.GOOS + "-" + cpu
	if runtime.GOOS == "linux" {
		denoPackage += "-glibc"
	}
	modules, err := suites.Packages("peers", bunPackage+"@"+bunVersion, denoPackage+"@"+denoVersion)
	bun, deno = filepath.Join(modules, bunPackage, "bin/bun"), filepath.Join(modules, denoPackage, "deno")
	if err == nil {
		err = os.Chmod(deno, 0o755)
	}
	return bun, deno, err
}

// job is a runner with a project to run.
type job struct {
	*runner
	dir  string
	args []string
	// passes is how many tests must pass for a time to count.
	passes int
	// anyCount accepts another number, as the runners count subtests differently.
	anyCount bool
}

func (j *job) cmd(cache string) *exec.Cmd {
	cmd := exec.Command(j.command[0], slices.Concat(j.command[1:], j.args)...)
	cmd.Dir = j.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cache, "NO_COLOR=1", "DENO_NO_UPDATE_CHECK=1", "DO_NOT_TRACK=1", j.cacheVar + "=" + cache}
	return cmd
}

func (j *job) verify(output []byte) error {
	got := j.passed.FindAllSubmatch(output, -1)
	if got == nil || !j.anyCount && string(got[len(got)-1][1]) != strconv.Itoa(j.passes) {
		return fmt.Errorf("%s in %s did not pass %d tests:\n%s", j.name, j.dir, j.passes, output[max(0, len(output)-600):])
	}
	return nil
}
