package capability

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"avril/pkg/options"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// tree makes files, which hold their own names, and "link>target" symlinks.
func tree(t *testing.T, entries ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, ">")
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if isLink {
			must(t, os.Symlink(strings.ReplaceAll(target, "$", dir), path))
		} else {
			must(t, os.WriteFile(path, []byte(name), 0o777))
		}
	}
	return dir
}

func TestPathsAreJudgedAfterResolving(t *testing.T) {
	dir := tree(t, "data/a", "data/private/key", "data2/a", "out/sub/x",
		"data/out>../out/sub", "data/dangling>$/out/new", "data/loop>loop", "data/back>$/data/a", "in>data")
	s := newSet(t, dir, "allow-read=data", "deny-read=data/private")
	for path, want := range map[string]string{
		"data/a": "data/a", "data/new/deep": "data/new/deep", "data/back": "data/a", "in/a": "data/a",
		"out/../data/a": "data/a", "data/a/": "data/a/", "data/private2": "data/private2",
		"data2/a": "", "data/../data2/a": "", "data/out/x": "", "data/out/../a": "", "data/dangling": "",
		"data/missing/../out/x": "", "data/private/key": "", "in/private": "",
	} {
		got, err := s.CheckPath(Read, dir+"/"+path, true)
		if strings.TrimPrefix(got, dir+"/") != want || isDenied(err) != (want == "") {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	if got, err := s.CheckPath(Read, dir+"/data/out", false); got != dir+"/data/out" {
		t.Errorf("the link itself: got %q, %v", got, err)
	}
	if _, err := s.CheckPath(Read, dir+"/data/out/", false); !isDenied(err) {
		t.Errorf("a slash follows the link: got %v", err)
	}
	if _, err := s.CheckPath(Read, dir+"/data/loop", true); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a loop: got %v", err)
	}
	if _, err := s.CheckTree(Read, dir+"/data"); !isDenied(err) {
		t.Errorf("a tree with a denied part: got %v", err)
	}
}

func TestResolveAgreesWithTheKernel(t *testing.T) {
	dir := tree(t, "a/b/f", "a/f", "b/f", "f", "l>a/b", "a/l>../b", "b/l>$/a", "a/b/l>../../l/f", "b/a>l/l")
	names := []string{"a", "b", "f", "l", "..", ".", ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		path := dir
		for range 1 + random.IntN(6) {
			path += "/" + names[random.IntN(len(names))]
		}
		for follow, stat := range map[bool]func(string) (os.FileInfo, error){true: os.Stat, false: os.Lstat} {
			want, err := stat(path)
			if err != nil {
				continue
			}
			resolved, err := resolve(path, follow)
			if got, _ := os.Lstat(resolved); err != nil || !os.SameFile(got, want) {
				t.Fatalf("%s, follow %v: got %s, %v", path, follow, resolved, err)
			}
		}
	}
}

func TestOpenFileChecksByFlag(t *testing.T) {
	dir := tree(t, "r/f", "w/f")
	s := newSet(t, dir, "allow-read=r/f", "allow-write=w")
	for _, c := range []struct {
		path   string
		flag   int
		denied bool
	}{
		{"r/f", os.O_RDONLY, false}, {"w/new", os.O_WRONLY | os.O_CREATE, false},
		{"r/f", os.O_RDONLY | os.O_TRUNC, true}, {"r/f", os.O_WRONLY, true}, {"w/f", os.O_RDWR, true},
	} {
		f, err := s.OpenFile(dir+"/"+c.path, c.flag, 0o666)
		if isDenied(err) != c.denied || !c.denied && f.Close() != nil {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestOpenFileNeverFollowsASwappedLink(t *testing.T) {
	dir := tree(t, "data/real/f", "secret/f", "data/link>../secret")
	s := newSet(t, dir, "allow-read=data")
	var stop atomic.Bool
	var swapper sync.WaitGroup
	defer swapper.Wait()
	defer stop.Store(true)
	swapper.Go(func() {
		for !stop.Load() {
			for _, name := range []string{"/data/real", "/data/link"} {
				_ = os.Rename(dir+name, dir+"/data/x")
				_ = os.Rename(dir+"/data/x", dir+name)
			}
		}
	})
	for range 3000 {
		if f, err := s.OpenFile(dir+"/data/x/f", os.O_RDONLY, 0); err == nil {
			data, err := io.ReadAll(f)
			must(t, err, f.Close())
			if string(data) != "data/real/f" {
				t.Fatalf("read %s", data)
			}
		}
	}
}

func TestPinnedGrantsIgnoreLaterLinks(t *testing.T) {
	dir := tree(t, "secret/f")
	pinned, err := Pin(options.Authority{Allow: map[string][]string{"read": {"out"}}}, dir)
	must(t, err, os.Symlink("secret", dir+"/out"))
	s, err := New(pinned, dir)
	must(t, err)
	if _, err := s.CheckPath(Read, dir+"/out/f", true); !isDenied(err) {
		t.Fatalf("got %v", err)
	}
}
