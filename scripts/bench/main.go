// Command bench times avril, Bun, Deno and Node on the same tests, and prints Markdown tables.
//
//	go run ./scripts/bench [-only REGEXP] [-runners REGEXP] [-keep DIR]
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"avril/scripts/compat/suites"
)

type bench struct {
	// root holds the generated projects and the runners' caches.
	root    string
	runners []*runner
	only    *regexp.Regexp
}

func main() {
	only := flag.String("only", "", `rows to run, matched against "table/row"`)
	which := flag.String("runners", "", "runners to time")
	keep := flag.String("keep", "", "generate the projects in this folder, and leave them there")
	flag.Parse()
	if err := run(*only, *which, *keep); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(only, which, keep string) (err error) {
	b := &bench{}
	if b.only, err = regexp.Compile(only); err != nil {
		return err
	}
	if b.runners, err = installRunners(which); err != nil {
		return err
	}
	if keep != "" {
		b.root, err = filepath.Abs(keep)
	} else if b.root, err = os.MkdirTemp("", "avril-bench"); err == nil {
		defer func() { _ = os.RemoveAll(b.root) }()
	}
	if err != nil {
		return err
	}
	fmt.Printf("%d cores. Bun %s, Deno %s, Node %s.\n", runtime.NumCPU(), bunVersion, denoVersion, suites.NodeVersion)
	for _, table := range []func() error{b.headline, b.scaling, b.coverage, b.watch, b.suites, b.wide} {
		if err := table(); err != nil {
			return err
		}
	}
	return nil
}
