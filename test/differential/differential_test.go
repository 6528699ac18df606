//go:build compat

// Package differential gives the same inputs to Node and to bin/avril, and compares what they say.
package differential

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"avril/scripts/compat/suites"
)

func programs(t *testing.T) (node, avril string) {
	t.Helper()
	node, err := suites.Node()
	if err != nil {
		t.Fatal(err)
	}
	avril, err = filepath.Abs("../../bin/avril")
	if err != nil {
		t.Fatal(err)
	}
	return node, avril
}

// output returns a program's stdout, and whether it exited with 0.
func output(t *testing.T, program string, args ...string) (string, bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, program, args...).Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || ctx.Err() != nil) {
		t.Fatalf("%s: %v", program, err)
	} else if exited && len(exit.Stderr) > 0 {
		t.Logf("%s: %s", program, exit.Stderr)
	}
	return string(out), err == nil
}

func compare(t *testing.T, fromNode, fromAvril string) {
	t.Helper()
	if diff := udiff.Unified("node", "avril", fromNode, fromAvril); diff != "" {
		t.Errorf("%.8000s", diff)
	}
}

// TestScripts runs programs that print what node:assert and other modules do.
func TestScripts(t *testing.T) {
	node, avril := programs(t)
	for _, command := range []string{"messages.mjs", "deep.mjs 1", "deep.mjs 2", "deep.mjs 3", "builtins.mjs 1", "builtins.mjs 2"} {
		t.Run(command, func(t *testing.T) {
			args := strings.Fields("testdata/" + command)
			want, nodeOK := output(t, node, args...)
			got, avrilOK := output(t, avril, append([]string{"run"}, args...)...)
			if !nodeOK || !avrilOK || want == "" {
				t.Fatalf("node succeeded: %v, avril succeeded: %v", nodeOK, avrilOK)
			}
			compare(t, want, got)
		})
	}
}

// TestVerdicts runs each file of the archives. Most hold tests that fail on purpose.
func TestVerdicts(t *testing.T) {
	node, avril := programs(t)
	archives, _ := filepath.Glob("testdata/*.txtar") // the pattern is well-formed
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) {
				t.Parallel()
				entry := filepath.Join(t.TempDir(), file.Name)
				if err := os.WriteFile(entry, file.Data, 0o644); err != nil {
					t.Fatal(err)
				}
				nodeArgs, avrilArgs := []string{"--test", "--test-reporter=tap", entry}, []string{"test", entry}
				if strings.HasPrefix(file.Name, "only") {
					nodeArgs, avrilArgs = append([]string{"--test-only"}, nodeArgs...), append(avrilArgs, "--only")
				}
				compare(t, readTAP(output(t, node, nodeArgs...)), readReport(output(t, avril, avrilArgs...)))
			})
		}
	}
}

// account is what both runners must agree on: each verdict, the totals, and the lines that start with "log ", in order.
func account(text string, verdicts []string, passed, failed, ignored int, ok bool) string {
	slices.Sort(verdicts)
	logs := regexp.MustCompile(`(?m)^log .*`).FindAllString(text, -1)
	totals := fmt.Sprintf("%d passed, %d failed, %d ignored, success: %v\n", passed, failed, ignored, ok)
	return strings.Join(slices.Concat(verdicts, logs, []string{totals}), "\n")
}

// number finds the last match of a pattern with one numeric group. Without one it gives a count that no run has.
func number(text, pattern string) int {
	all := regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
	if all == nil {
		return -1
	}
	n, _ := strconv.Atoi(all[len(all)-1][1]) // the group holds digits
	return n
}

func readTAP(text string, ok bool) string {
	count := func(name string) int { return number(text, `(?m)^# `+name+` (\d+)$`) }
	totals := map[string]int{"ok": count("pass"), "FAILED": count("fail") + count("cancelled")}
	var verdicts []string
	result := regexp.MustCompile(`(?m)^( *)(ok|not ok) \d+ - (.*?)( # (SKIP|TODO).*| # EXPECTED.*)?$`)
	for _, m := range result.FindAllStringSubmatch(text, -1) {
		word := strings.Replace(m[2], "not ok", "FAILED", 1)
		if strings.HasSuffix(m[3], "js") {
			// Node makes a test of a file that has none, or that fails outside of them.
			totals[word]--
			continue
		}
		if m[5] != "" {
			word = "ignored"
		}
		verdicts = append(verdicts, fmt.Sprint(m[3], ": ", word, " at depth ", len(m[1])/4))
	}
	text = strings.ReplaceAll(text, "\n# log ", "\nlog ")
	return account(text, verdicts, totals["ok"], totals["FAILED"], count("skipped")+count("todo"), ok)
}

func readReport(text string, ok bool) string {
	var verdicts []string
	for _, m := range regexp.MustCompile(`(?m)^( *)(ok|FAILED|ignored) - ([^./].*?)( \(.*\))?$`).FindAllStringSubmatch(text, -1) {
		verdicts = append(verdicts, fmt.Sprint(m[3], ": ", m[2], " at depth ", len(m[1])/2))
	}
	count := func(name string) int { return number(text, `(\d+) `+name+`;`) }
	return account(text, verdicts, count("passed"), count("failed"), count("ignored"), ok)
}
