package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// project is generated tests. In each file, headerMark stands for the runner's way to get `test`.
type project struct {
	name   string
	passes int
	files  func(write func(path, text string))
}

const headerMark = "declare const test: unknown;"

// jobs writes the project once for each family of runners.
func (b *bench) jobs(p project, runners []*runner) (jobs []*job, err error) {
	written := map[string]bool{}
	for _, r := range runners {
		dir := filepath.Join(b.root, strings.NewReplacer(" ", "-", ",", "", "`", "").Replace(p.name), r.family)
		jobs = append(jobs, &job{runner: r, dir: dir, passes: p.passes})
		if written[dir] {
			continue
		}
		written[dir] = true
		write := func(path, text string) {
			path = filepath.Join(dir, path)
			if err == nil {
				err = os.MkdirAll(filepath.Dir(path), 0o755)
			}
			if err == nil {
				err = os.WriteFile(path, []byte(strings.Replace(text, headerMark, r.header, 1)), 0o644)
			}
		}
		write("package.json", `{ "type": "module" }`)
		p.files(write)
	}
	return jobs, err
}

func testFile(file, tests int, imports, expression string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n%s\ninterface Item { id: number; tags: string[] }\n", headerMark, imports)
	fmt.Fprintf(&out, "function make(id: number): Item { return { id, tags: [\"file%d\", `item${id}`] }; }\n", file)
	for i := range tests {
		fmt.Fprintf(&out, "test(\"case %d.%d\", () => {\n  const item: Item = make(%d);\n", file, i, i)
		fmt.Fprintf(&out, "  if (item.id !== %d || item.tags.length !== 2%s) throw new Error(\"wrong item\");\n});\n", i, expression)
	}
	return out.String()
}

func smallFiles(name string, files, tests int) project {
	return project{name, files * tests, func(write func(path, text string)) {
		for i := range files {
			write(fmt.Sprintf("tests/group%d/file%d.test.ts", i/50, i), testFile(i, tests, "", ""))
		}
	}}
}

// sharedGraph is a binary tree of modules, each of which also imports the last.
func sharedGraph(name string, files, modules int) project {
	return project{name, files * 5, func(write func(path, text string)) {
		for m := range modules {
			imports, sum := "", ""
			for _, child := range []int{2*m + 1, 2*m + 2} {
				if child < modules {
					imports += fmt.Sprintf("import { size as size%d } from \"./m%d.ts\";\n", child, child)
					sum += fmt.Sprintf(" + size%d()", child)
				}
			}
			if last := modules - 1; m != last {
				imports += fmt.Sprintf("import { Box as Base } from \"./m%d.ts\";\nexport const base: Base<number> = new Base(%d);\n", last, m)
			}
			write(fmt.Sprintf("src/m%d.ts", m), fmt.Sprintf(`%s
export interface Options { name: string; retries?: number }
export class Box<T> {
  value: T;
  constructor(value: T) { this.value = value; }
  map<U>(f: (value: T) => U): Box<U> { return new Box(f(this.value)); }
}
export function describe(options: Options): string { return "m%d " + options.name + (options.retries ?? 0); }
export function size(): number { return 1%s; }
`, imports, m, sum))
		}
		for i := range files {
			write(fmt.Sprintf("tests/file%d.test.ts", i), testFile(i, 5, `import { size } from "../src/m0.ts";`, fmt.Sprintf(" || size() !== %d", modules)))
		}
	}}
}

var (
	fiveHundred = smallFiles("500 files of 10 tests", 500, 10)
	graph       = sharedGraph("100 files on a 200-module graph", 100, 200)
)

func (b *bench) headline() error {
	for _, cold := range []bool{false, true} {
		t := &table{bench: b, name: "warm", title: "Warm cache", memory: true, against: []string{"bun", "deno node"}}
		if cold {
			t.name, t.title = "cold", "Empty cache"
		}
		for _, p := range []project{
			smallFiles("1 file of 5 tests", 1, 5),
			fiveHundred,
			graph,
			smallFiles("1 file of 20,000 tests", 1, 20000),
		} {
			if err := t.run(p, b.runners, cold, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// run adds a project's row, if it is wanted. args gives each family's further arguments.
func (t *table) run(p project, runners []*runner, cold bool, args map[string][]string) error {
	if !t.wants(p.name) {
		return nil
	}
	jobs, err := t.jobs(p, runners)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		j.args, j.anyCount = args[j.family], j.family == "node" && strings.HasPrefix(p.name, "steps")
	}
	timings, err := t.measure(jobs, cold)
	if err == nil {
		t.row(p.name, timings)
	}
	return err
}

func (b *bench) pick(names ...string) (picked []*runner) {
	for _, r := range b.runners {
		for _, name := range names {
			if r.name == name {
				picked = append(picked, r)
			}
		}
	}
	return picked
}

func (b *bench) scaling() error {
	t := &table{bench: b, name: "scaling", title: "Scaling", memory: true}
	for _, p := range []project{
		fiveHundred,
		smallFiles("5,000 files of 10 tests", 5000, 10),
		{"8 files that compute", 8, func(write func(path, text string)) {
			for i := range 8 {
				write(fmt.Sprintf("file%d.test.ts", i), headerMark+`
test("computes", () => { let x = 1; for (let i = 0; i < 2e8; i++) x = (x * 31 + i) | 0; if (x === 0.5) throw x; });`)
			}
		}},
	} {
		if err := t.run(p, b.pick("avril", "avril --parallel"), false, nil); err != nil {
			return err
		}
	}
	return nil
}

// coverage times both ways in one row, so that they take turns.
func (b *bench) coverage() error {
	runners := b.pick("avril")
	if runners == nil {
		return nil
	}
	counting := *runners[0]
	counting.name, counting.command = "avril --coverage", slices.Concat(counting.command, []string{"--coverage"})
	t := &table{bench: b, name: "coverage", title: "Coverage"}
	return t.run(graph, append(runners, &counting), false, nil)
}
