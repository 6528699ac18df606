package discovery

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func makeTree(t *testing.T, paths ...string) string {
	t.Helper()
	root := realPath(t.TempDir())
	for _, path := range paths {
		path = filepath.Join(root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func find(root string, args ...string) (names []string) {
	found, _ := Find(args, root)
	for _, f := range found.Files {
		names = append(names, strings.TrimPrefix(f.Entry, root+"/"))
	}
	return names
}

func TestGlobs(t *testing.T) {
	root := makeTree(t, "a.test.ts", "test/x.js", "test/notes.md", "test/t.d.ts", "test/deep/y.js", "[id]/b.test.ts", "i/c.test.ts",
		"node_modules/m/d.test.ts", ".hidden/e.test.ts", "pkg/one/f_test.ts", "pkg/one/main.ts", "pkg/vendor/g_test.ts")
	for pattern, want := range map[string]string{
		"**/*.test.ts":   "[id]/b.test.ts a.test.ts i/c.test.ts",
		"test/**":        "test/deep/y.js test/x.js",
		"test/*.js":      "test/x.js",
		"[id]/*.ts":      "[id]/b.test.ts",
		"[hi]/*.ts":      "i/c.test.ts",
		"pkg/*":          "pkg/one/f_test.ts",
		"*/vendor/*.ts":  "pkg/vendor/g_test.ts",
		".hidden/*.ts":   ".hidden/e.test.ts",
		"{i/c,a}.test.*": "a.test.ts i/c.test.ts",
		"[":              "",
	} {
		if got := strings.Join(find(root, pattern), " "); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestPrunedWalkAgreesWithMatchingEveryFile(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	path := func(folders, files []string) (joined string) {
		for range random.IntN(4) {
			joined += folders[random.IntN(len(folders))] + "/"
		}
		return joined + files[random.IntN(len(files))]
	}
	var all []string
	for range 80 {
		all = append(all, path([]string{"a", "b", "ab"}, []string{"x.ts", "y.js", "xy.ts"}))
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	root := makeTree(t, all...)
	for range 200 {
		pattern := path([]string{"a", "*", "**", "?", "{a,b/a}"}, []string{"*.ts", "x*", "?.{ts,js}"})
		want := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
		if got := find(root, pattern); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", pattern, got, want)
		}
	}
}

func TestShuffleKeepsItsOrderInASubsetElsewhere(t *testing.T) {
	order := func(root, names string, seed uint64) (shuffled string) {
		var files []File
		for _, name := range names {
			files = append(files, File{Entry: root + "/" + string(name)})
		}
		for _, f := range Shuffled(files, seed, root) {
			shuffled += filepath.Base(f.Entry)
		}
		return shuffled
	}
	orders := map[string]bool{}
	for seed := range uint64(200) {
		whole := order("/one", "abcde", seed)
		want := strings.NewReplacer("b", "", "e", "").Replace(whole)
		if got := order("/other/place", "acd", seed); got != want {
			t.Fatalf("seed %d: %s is not in the order of %s", seed, got, whole)
		}
		orders[want] = true
	}
	if len(orders) != 6 {
		t.Errorf("three files came in %d orders, want all 6", len(orders))
	}
}
