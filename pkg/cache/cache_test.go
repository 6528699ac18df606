package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnyDamageIsAMiss(t *testing.T) {
	c := Open(filepath.Join(t.TempDir(), "compiled"), 1<<20)
	fields := [][]byte{[]byte("code"), {}, []byte("map")}
	c.Put(Key{1}, fields...)
	c.Close()
	if got := c.Get(Key{1}); !slices.EqualFunc(got, fields, bytes.Equal) {
		t.Fatalf("got %q", got)
	}
	good, err := os.ReadFile(c.path(Key{1}))
	if err != nil {
		t.Fatal(err)
	}
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, good[:i]} {
			writeFile(t, c.path(Key{1}), damaged)
			if got := c.Get(Key{1}); got != nil {
				t.Fatalf("damage at %d gave %q", i, got)
			}
		}
	}
	writeFile(t, c.path(Key{2}), good)
	if got := c.Get(Key{2}); got != nil {
		t.Fatalf("another key's entry gave %q", got)
	}
}

func TestRivalWritersNeverShowAMix(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for writer := range byte(4) {
		group.Go(func() {
			c := Open(dir, 1<<30)
			for range 30 {
				c.Put(Key{1}, bytes.Repeat([]byte{writer}, 9000*int(writer+1)))
				c.Close()
				if got := c.Get(Key{1}); got != nil && bytes.Count(got[0], got[0][:1]) != 9000*int(got[0][0]+1) {
					t.Error("read a mixed entry")
				}
			}
		})
	}
	group.Wait()
}

func TestEvictionTakesOnlyOurOldestEntries(t *testing.T) {
	const limit = 40 * 4096
	dir, old := t.TempDir(), time.Now().Add(-1000*time.Hour)
	foreign := []string{"notes.txt", "abc" + suffix, string(bytes.Repeat([]byte("a"), 64))}
	for _, name := range foreign {
		writeFile(t, filepath.Join(dir, name), make([]byte, limit))
	}
	for i := range byte(100) {
		c := Open(dir, limit)
		c.Put(Key{i}, []byte("entry"))
		c.Close()
		when := old.Add(time.Duration(i) * time.Hour)
		if err := os.Chtimes(c.path(Key{i}), when, when); err != nil {
			t.Fatal(err)
		}
		if c.Get(Key{0}) == nil {
			t.Fatalf("the entry in use was evicted at %d", i)
		}
		if entries, _ := filepath.Glob(filepath.Join(dir, "*00"+suffix)); len(entries) > 40 {
			t.Fatalf("%d entries after %d writes", len(entries), i+1)
		}
	}
	if c := Open(dir, limit); c.Get(Key{1}) != nil || c.Get(Key{99}) == nil {
		t.Error("eviction did not go by age")
	}
	for _, name := range foreign {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			t.Error(err)
		}
	}
}

func TestALinkInTheCacheIsNotWrittenThrough(t *testing.T) {
	c, victim := Open(t.TempDir(), 1<<20), filepath.Join(t.TempDir(), "victim")
	writeFile(t, victim, []byte("mine"))
	if err := os.Symlink(victim, c.path(Key{1})); err != nil {
		t.Fatal(err)
	}
	c.Put(Key{1}, []byte("entry"))
	c.Close()
	if data, _ := os.ReadFile(victim); string(data) != "mine" {
		t.Errorf("the link's target holds %q", data)
	}
}
