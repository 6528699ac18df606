// Package suites installs Node, and npm packages that ship node:test suites, under TMPDIR.
package suites

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// NodeVersion is the Node that avril is compared with.
const NodeVersion = "26.15.1"

//go:embed suites.json
var list []byte

// Suite is one entry of suites.json.
type Suite struct {
	// Package is a name and an exact version.
	Package         string   `json:"package"`
	DevDependencies []string `json:"dev_dependencies"`
	// Setup is a shell command to run in the package once it is installed.
	Setup string `json:"setup"`
	// Patterns select the test files, less those that LeaveOut gives a reason for.
	Patterns []string          `json:"files"`
	LeaveOut map[string]string `json:"leave_out"`
	// Tests is how many there are, and NodePasses how many of them pass under Node.
	Tests      int `json:"tests"`
	NodePasses int `json:"node_passes"`
	// ExpectedFailures gives the reason for each test, by name, that passes only under Node.
	ExpectedFailures map[string]string `json:"expected_failures"`
}

// All lists the suites.
func All() ([]Suite, error) {
	var all []Suite
	err := json.Unmarshal(list, &all)
	return all, err
}

// Install returns the package's folder, and its test files relative to that.
func (s *Suite) Install() (dir string, files []string, err error) {
	name := s.Package[:strings.LastIndex(s.Package, "@")]
	root, err := cached(name, append([]string{s.Package}, s.DevDependencies...), s.Setup, func(root string) error {
		// Runners treat files under node_modules differently from a project's own.
		dir := filepath.Join(root, "suite")
		if err := os.Rename(filepath.Join(root, "node_modules", name), dir); err != nil {
			return err
		}
		return run(dir, "sh", "-ec", "mkdir -p node_modules\n"+s.Setup)
	})
	if err != nil {
		return "", nil, err
	}
	dir = filepath.Join(root, "suite")
	for _, pattern := range s.Patterns {
		found, err := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly())
		if err != nil {
			return "", nil, err
		}
		files = append(files, slices.DeleteFunc(found, func(file string) bool { return s.LeaveOut[file] != "" })...)
	}
	slices.Sort(files)
	return dir, files, nil
}

// Node returns the path of the Node that verdicts are compared with.
func Node() (string, error) {
	// These are the packages that the install script of "node" picks from.
	name := "node-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	name = strings.Replace(name, "darwin-arm64", "bin-darwin-arm64", 1)
	modules, err := Packages("node", name+"@"+NodeVersion)
	return filepath.Join(modules, name, "bin", "node"), err
}

// Packages returns a node_modules folder, under this label, that holds the packages.
func Packages(label string, packages ...string) (string, error) {
	root, err := cached(label, packages, "", func(string) error { return nil })
	return filepath.Join(root, "node_modules"), err
}

// cached installs packages in a folder named after the recipe. The folder appears whole or not at all.
func cached(name string, packages []string, recipe string, finish func(root string) error) (string, error) {
	base, err := privateFolder()
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(fmt.Append(nil, packages, recipe))
	root := filepath.Join(base, fmt.Sprintf("%s-%x", filepath.Base(name), digest[:4]))
	if _, err := os.Stat(root); err == nil {
		return root, nil
	}
	partial, err := os.MkdirTemp(base, "partial-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	args := []string{"install", "--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund"}
	if err := run(partial, "npm", append(args, packages...)...); err != nil {
		return "", err
	}
	if err := finish(partial); err != nil {
		return "", err
	}
	return root, os.Rename(partial, root)
}

// privateFolder is not under ~/.cache, because some suites refuse to serve a path with a dot-folder in it.
func privateFolder() (string, error) {
	dir := filepath.Join(os.TempDir(), fmt.Sprint("avril-compat-", os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	info, err := os.Lstat(dir)
	if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		err = fmt.Errorf("%s belongs to another user: set TMPDIR to a folder of your own", dir)
	}
	return dir, err
}

func run(dir, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
