// Command notices prints the licence notices of all that is in the binary. It runs in the
// repository's root, and its arguments are the flags that the binary was built with.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notice is the terms of one part.
type notice struct{ title, text string }

func main() {
	fmt.Println("avril holds the following work of others, under these terms.")
	for _, source := range []func() ([]notice, error){prebuilt, goModules, npmPackages} {
		notices, err := source()
		if err != nil {
			fmt.Fprintln(os.Stderr, "notices:", err)
			os.Exit(1)
		}
		for _, n := range notices {
			fmt.Printf("\n\n== %s ==\n\n%s\n", n.title, strings.TrimSpace(n.text))
		}
	}
}

// goModules looks from each linked package up to its module's root, as a folder may have terms of its own.
func goModules() ([]notice, error) {
	list := exec.Command("go", slices.Concat([]string{"list", "-deps", "-json=Dir,Module"}, os.Args[1:], []string{"./cmd/avril"})...)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	folders := map[string][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module struct{ Path, Version, Dir string }
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		if pkg.Module.Version == "" { // The standard library, or avril itself.
			continue
		}
		title := pkg.Module.Path + " " + pkg.Module.Version
		for dir := pkg.Dir; strings.HasPrefix(dir, pkg.Module.Dir); dir = filepath.Dir(dir) {
			folders[title] = append(folders[title], dir)
		}
	}
	return fromFolders(folders)
}

// npmPackages covers every run-time dependency, even one that the bundler leaves out.
func npmPackages() ([]notice, error) {
	var lock struct {
		Packages map[string]struct {
			Version string
			Dev     bool
		}
	}
	if err := readJSON("third_party/package-lock.json", &lock); err != nil {
		return nil, err
	}
	folders := map[string][]string{}
	for path, pkg := range lock.Packages {
		if name, installed := strings.CutPrefix(path, "node_modules/"); installed && !pkg.Dev {
			folders[name+" "+pkg.Version] = []string{filepath.Join("third_party", path)}
		}
	}
	return fromFolders(folders)
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)(-\w+)?(\.md|\.txt)?$`)

// fromFolders joins the licence files in each part's folders. A part with none is an error.
func fromFolders(folders map[string][]string) (notices []notice, err error) {
	for _, title := range slices.Sorted(maps.Keys(folders)) {
		var texts []string
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(folders[title]))) {
			entries, err := os.ReadDir(dir)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
					continue
				}
				text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
				if err != nil {
					return nil, err
				}
				texts = append(texts, string(text))
			}
		}
		if len(texts) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", title, folders[title][0])
		}
		notices = append(notices, notice{title, strings.Join(texts, "\n")})
	}
	return notices, nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
