// Command compat runs the node:test suites of npm packages under avril, and fails if a result differs from Node's.
//
//	go run ./scripts/compat bin/avril [package]
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"avril/scripts/compat/suites"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "compat:", err)
		os.Exit(1)
	}
}

type totals struct{ passed, failed, ignored int }

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: compat AVRIL [PACKAGE]")
	}
	avril, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	all, err := suites.All()
	if err != nil {
		return err
	}
	var sum totals
	var problems []error
	for _, suite := range all {
		if len(args) > 1 && !strings.Contains(suite.Package, args[1]) {
			continue
		}
		got, err := check(avril, &suite)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", suite.Package, err))
		}
		fmt.Printf("%-36s %4d of %4d\n", suite.Package, got.passed, suite.Tests)
		sum.passed += got.passed
		sum.failed += got.failed
	}
	fmt.Printf("compat: %d passed, %d failed\n", sum.passed, sum.failed)
	if sum.passed == 0 {
		problems = append(problems, errors.New("no test passed"))
	}
	return errors.Join(problems...)
}

func check(avril string, suite *suites.Suite) (totals, error) {
	var got totals
	dir, files, err := suite.Install()
	if err != nil {
		return got, err
	}
	cmd := exec.Command(avril, append([]string{"test"}, files...)...)
	cmd.Dir = dir
	output, exit := cmd.CombinedOutput()
	wrong := func(format string, args ...any) (totals, error) {
		unremarkable := regexp.MustCompile(`(?m)^ *(ok - |Check ).*\n`)
		return got, fmt.Errorf("%s, in %s\n%s", fmt.Sprintf(format, args...), dir, unremarkable.ReplaceAll(output, nil))
	}

	var verdict string
	last := string(output[max(bytes.LastIndex(output, []byte("test result: ")), 0):])
	const summary = "test result: %s %d passed; %d failed; %d ignored"
	if _, err := fmt.Sscanf(last, summary, &verdict, &got.passed, &got.failed, &got.ignored); err != nil {
		return wrong("the run printed no result (%v)", exit)
	}
	known := len(suite.ExpectedFailures)
	if want := (totals{suite.NodePasses - known, known, suite.Tests - suite.NodePasses}); got != want {
		return wrong("got %+v, want %+v", got, want)
	}
	for name, reason := range suite.ExpectedFailures {
		if !bytes.Contains(output, []byte("FAILED - "+name+" (")) {
			return wrong("%q did not fail, though listed because %s", name, reason)
		}
	}
	if regexp.MustCompile(`(?m)^FAILED - .* filtered\)$`).Match(output) || exit != nil && known == 0 {
		return wrong("a file or a suite failed")
	}
	return got, nil
}
