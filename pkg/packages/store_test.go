package packages

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestConcurrentRunsKeepEveryLockEntry(t *testing.T) {
	const runs = 12
	f := newFixture(t, nil)
	f.options.Vendor = true
	for i := range runs {
		f.write(fmt.Sprintf("registry/@t/p%d/1.0.0/mod.ts", i), "x")
	}
	var wg sync.WaitGroup
	for i := range runs {
		s := f.store()
		f.must(s.Check())
		wg.Go(func() {
			for _, n := range []int{i, 0} {
				if _, err := load(s, fmt.Sprintf("jsr:@t/p%d@^1", n)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	f.options.Frozen, f.options.Offline, f.options.CacheDir = true, true, ""
	for i := range runs {
		f.loads(fmt.Sprintf("jsr:@t/p%d@^1", i), "x")
	}
}

func TestRunsThatSawDifferentBytesCannotBothLock(t *testing.T) {
	f := newFixture(t, map[string]string{"registry/a.js": "one"})
	late := f.store()
	f.must(late.Check())
	f.loads(f.server.URL+"/a.js", "one")
	f.write("registry/a.js", "two")
	if _, err := load(late, f.server.URL+"/a.js"); err == nil || !strings.Contains(err.Error(), "integrity") {
		t.Fatalf("got %v", err)
	}
}

func TestLockIsRewrittenInItsOwnFormat(t *testing.T) {
	text := "version: 1\njsrRegistry: \"https://jsr.io/\"\nspecifiers: {\n  \"jsr:@t/a\": \"1.0.0\"\n  \"jsr:@t/a@>=1 <2\": \"1.0.0\"\n}\n" +
		"packages: {\n  \"https://jsr.io/@t/a/1.0.0_meta.json\": \"" + checksum(nil) + "\"\n}\n\"other\": {\"tool\":[1]}\n"
	f := newFixture(t, map[string]string{"avril.lock": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")})
	lock, err := readLockFile(f.dir + "/avril.lock")
	f.must(err)
	if got := string(lock.format()); got != text {
		t.Fatalf("got\n%s", got)
	}
}

// The server answers no leaf until all have been asked for, so one-by-one fetching would never finish.
func TestImportsAreFetchedTogether(t *testing.T) {
	f := newFixture(t, map[string]string{
		"registry/@t/a/1.0.0/mod.ts":    "import \"./one.ts\"\nimport \"jsr:@t/b@1\"\nimport type { T } from \"./types.ts\"",
		"registry/@t/a/1.0.0/one.ts":    `import "./deep.ts"`,
		"registry/@t/a/1.0.0/deep.ts":   "",
		"registry/@t/a/1.0.0/types.ts":  "",
		"registry/@t/a/1.0.0/unused.ts": "",
		"registry/@t/b/1.0.0/mod.ts":    "",
	})
	want := []string{"/@t/a/1.0.0/deep.ts", "/@t/a/1.0.0/mod.ts", "/@t/a/1.0.0/one.ts", "/@t/b/1.0.0/mod.ts"}
	var arrived sync.WaitGroup
	arrived.Add(len(want))
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".ts") {
			arrived.Done()
			arrived.Wait()
		}
		f.server.ServeHTTP(w, r)
	}))
	defer gate.Close()
	f.options.JSRRegistry = gate.URL
	s := f.store()
	_, err := load(s, "jsr:@t/a@1")
	f.must(err)
	if lock := f.read("avril.lock"); strings.Contains(lock, "@t/b") {
		t.Errorf("what was only prefetched is locked:\n%s", lock)
	}
	for _, path := range want {
		_, err := s.Fetch(gate.URL+path, nil)
		f.must(err)
	}
	got := slices.DeleteFunc(f.server.TakeRequests(), func(p string) bool { return !strings.HasSuffix(p, ".ts") })
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
}

func TestDownloadLimits(t *testing.T) {
	cut := true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/silent.js":
			<-r.Context().Done()
		case "/stalls.js":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case "/announced.js":
			w.Header().Set("Content-Length", "999999999")
		case "/endless.js":
			for chunk := make([]byte, 1<<20); r.Context().Err() == nil; {
				_, _ = w.Write(chunk)
			}
		case "/cut.js":
			w.Header().Set("Content-Length", "5")
			if cut = !cut; cut {
				_, _ = io.WriteString(w, "whole")
			}
		}
	}))
	defer server.Close()
	f := newFixture(t, nil)
	for _, name := range []string{"/silent.js", "/stalls.js"} {
		s := f.store()
		s.client.stall = 20 * time.Millisecond
		if _, err := load(s, server.URL+name); err == nil || !strings.Contains(err.Error(), name+": timed out") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	f.fails(server.URL+"/announced.js", "64 MiB")
	f.fails(server.URL+"/endless.js", "64 MiB")
	f.loads(server.URL+"/cut.js", "whole")
}

func TestProgressNamesDownloadsOnly(t *testing.T) {
	f := newFixture(t, map[string]string{"registry/a.js": ""})
	var seen []string
	for range 2 {
		s := f.store()
		s.client.progress = func(line string) { seen = append(seen, line) }
		_, err := load(s, f.server.URL+"/a.js")
		f.must(err)
	}
	if !slices.Equal(seen, []string{"Download " + f.server.URL + "/a.js"}) {
		t.Fatalf("got %q", seen)
	}
}

func TestOddURLsStayApartAndInside(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.RequestURI)
	}))
	defer server.Close()
	f := newFixture(t, nil)
	paths := []string{"/", "/a", "/a/", "/a/b", "/A", "/a?x=1", "/a?x=2", "/%2e%2e/%2e%2e/up", "/a.meta.json", "/" + strings.Repeat("n", 400)}
	f.options.Vendor = true
	for _, path := range paths {
		f.loads(server.URL+path, path)
	}
	f.options.Offline, f.options.CacheDir = true, ""
	for _, path := range paths {
		f.loads(server.URL+path, path)
	}
	if files, _ := filepath.Glob(f.dir + "/vendor/avril/url/*/*"); len(files) != 2*len(paths) {
		t.Fatalf("got %q", files)
	}
}

func TestUnusableCacheChangesNoResult(t *testing.T) {
	f := newFixture(t, map[string]string{"registry/@t/a/1.0.0/mod.ts": "a", "cache": "a file, not a folder"})
	f.loads("jsr:@t/a", "a")
	f.loads("jsr:@t/a", "a")
}

func TestFlushWritesNothingWhenNothingChanged(t *testing.T) {
	f := newFixture(t, map[string]string{"registry/@t/a/1.0.0/mod.ts": "a"})
	f.must(f.store().Flush())
	if _, err := os.Stat(f.dir + "/avril.lock"); err == nil {
		t.Fatal("a run with no remote module made a lock")
	}
	f.loads("jsr:@t/a", "a")
	commented := "// ours\n" + f.read("avril.lock")
	f.write("avril.lock", commented)
	f.loads("jsr:@t/a", "a")
	if f.read("avril.lock") != commented {
		t.Fatal("the lock was rewritten")
	}
}
