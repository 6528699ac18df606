package main

import (
	"slices"
	"strings"

	"avril/scripts/compat/suites"
)

// suites times npm packages' own node:test suites, which every runner reads unchanged.
func (b *bench) suites() error {
	t := &table{bench: b, name: "suites", title: "Real `node:test` suites", against: []string{"bun", "node"}}
	all, err := suites.All()
	if err != nil {
		return err
	}
	for _, suite := range all {
		if !t.wants(suite.Package) {
			continue
		}
		dir, files, err := suite.Install()
		if err != nil {
			return err
		}
		for i, file := range files {
			files[i] = "./" + file // Bun takes anything else as a filter
		}
		var jobs []*job
		for _, r := range slices.DeleteFunc(slices.Clone(b.runners), func(r *runner) bool { return r.family == "deno" }) {
			passes := suite.NodePasses
			if r.family == "avril" {
				passes -= len(suite.ExpectedFailures)
			}
			jobs = append(jobs, &job{runner: r, dir: dir, args: files, passes: passes, anyCount: r.family == "bun"})
		}
		timings, err := t.measure(jobs, false)
		if err != nil {
			return err
		}
		t.row(suite.Package[:strings.LastIndex(suite.Package, "@")], timings)
	}
	return nil
}
