package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"avril/scripts/compat/suites"
)

// Each file is one test of one feature, whose work grows with SCALE.
//
//go:embed wide/*.js
var features embed.FS

func (b *bench) wide() error {
	t := &table{bench: b, name: "wide", title: "Features, at their usual size and ten times that", against: []string{"bun", "node"}}
	runners := b.pick("avril", "bun --isolate", "node")
	names, err := fs.Glob(features, "wide/*.js")
	if err != nil {
		return err
	}
	type row struct {
		project func(scale int) project
		args    map[string][]string
	}
	var rows []row
	for _, name := range names {
		text, err := features.ReadFile(name)
		if err != nil {
			return err
		}
		rows = append(rows, row{project: func(scale int) project {
			return project{strings.TrimSuffix(filepath.Base(name), ".js"), 1, func(write func(path, text string)) {
				write("feature.test.js", fmt.Sprintf("%s\nconst SCALE = %d;\n%s", headerMark, scale, text))
			}}
		}})
	}
	rows = append(rows,
		row{project: failures}, row{project: largeTree},
		row{func(scale int) project { return sharedGraph("coverage", 10*scale, 200) }, map[string][]string{
			"avril": {"--coverage"}, "bun": {"--coverage", "--coverage-reporter=lcov"}, "node": {"--experimental-test-coverage"},
		}},
		row{func(scale int) project { return smallFiles("junit", 1, 2000*scale) }, map[string][]string{
			"avril": {"--junit=junit.xml"},
			"bun":   {"--reporter=junit", "--reporter-outfile=junit.xml"},
			"node":  {"--test-reporter-destination=stdout", "--test-reporter=junit", "--test-reporter-destination=junit.xml"},
		}},
	)
	if t.wants("typescript ×1") {
		modules, err := suites.Packages("typescript", "typescript@5.9.3")
		if err != nil {
			return err
		}
		// Every generated project finds it by looking upward.
		if err := os.Symlink(modules, filepath.Join(b.root, "node_modules")); err != nil && !os.IsExist(err) {
			return err
		}
		rows = append(rows, row{project: typescript})
	}
	for _, r := range rows {
		for _, scale := range []int{1, 10} {
			p := r.project(scale)
			p.name = fmt.Sprintf("%s ×%d", p.name, scale)
			if err := t.run(p, runners, false, r.args); err != nil {
				return err
			}
		}
	}
	return nil
}

func failures(scale int) project {
	return project{"failures", 1, func(write func(path, text string)) {
		write("failures.test.ts", fmt.Sprintf(`%s
interface Order { id: number }
function check(order: Order): void { throw new Error("order " + order.id + " is wrong"); }
for (let id = 0; id < %d; id++) test("order " + id, () => check({ id }));
test("passes", () => {});`, headerMark, 1000*scale))
	}}
}

func largeTree(scale int) project {
	return project{"discovery", 5, func(write func(path, text string)) {
		for i := range 10000 * scale {
			write(fmt.Sprintf("src/a%d/b%d/file%d.ts", i/1000, i/20, i), "")
		}
		write("only.test.ts", testFile(0, 5, "", ""))
	}}
}

func typescript(scale int) project {
	return project{"typescript", scale, func(write func(path, text string)) {
		for i := range scale {
			write(fmt.Sprintf("file%d.test.js", i), headerMark+`
import ts from "typescript";
test("transpiles", () => { if (!ts.transpile("let x: number = 1").includes("x = 1")) throw new Error("wrong output"); });`)
		}
	}}
}
