package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	relativeImport = regexp.MustCompile(`(from |import\(|import )"(\.[^"]+|ops:\w+)"`)
	declareKeyword = regexp.MustCompile(`(?m)^(export )?declare `)
)

// declarations is what `avril types` prints: tsc's declarations of the avril: modules and of
// the files that those mention, each as an ambient module.
func declarations(public *published, ops *opTable) (string, error) {
	names := map[string]string{}
	var queue []string
	for _, name := range slices.Sorted(maps.Keys(public.Modules)) {
		if file := public.Modules[name]; strings.HasPrefix(name, "avril:") {
			names[file], queue = name, append(queue, file)
		}
	}
	dir, err := os.MkdirTemp("", "avril-types")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// tsc also complains of files that no public type mentions, so only a missing output counts.
	tsc := exec.Command("third_party/node_modules/.bin/tsc", "--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--noCheck", "--rootDir", ".", "--outDir", dir)
	complaints, status := tsc.CombinedOutput()
	var out strings.Builder
	out.WriteString("// The modules of avril, as printed by `avril types`.\n")
	out.WriteString("/// <reference lib=\"esnext.disposable\" />\n") // For projects whose target is older than `using`.
	groups := map[string]bool{}
	for i := 0; i < len(queue); i++ {
		file := queue[i]
		text, err := os.ReadFile(filepath.Join(dir, strings.TrimSuffix(file, ".ts")+".d.ts"))
		if err != nil {
			return "", fmt.Errorf("tsc gave no declarations for %s: %w\n%s", file, status, complaints)
		}
		body := relativeImport.ReplaceAllStringFunc(string(text), func(match string) string {
			m := relativeImport.FindStringSubmatch(match)
			if group, isOps := strings.CutPrefix(m[2], "ops:"); isOps {
				groups[group] = true
				return fmt.Sprintf("%s%q", m[1], "avril:internal/ops/"+group)
			}
			target := filepath.Join(filepath.Dir(file), m[2])
			if names[target] == "" {
				names[target], queue = "avril:internal/"+moduleName(target), append(queue, target)
			}
			return fmt.Sprintf("%s%q", m[1], names[target])
		})
		body = strings.ReplaceAll(strings.TrimSpace(declareKeyword.ReplaceAllString(body, "$1")), "\n", "\n    ")
		fmt.Fprintf(&out, "\ndeclare module %q {\n    %s\n}\n", names[file], body)
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		out.WriteString("\n" + ops.declareGroup(group, "avril:internal/ops/"+group, false))
	}
	return out.String(), nil
}
