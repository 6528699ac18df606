package packages

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"avril/pkg/atomicfile"
)

// folderVersion numbers the layout that the cache and the vendor folder share.
const folderVersion = "1"

// folder is the cache or the vendor folder. The empty folder holds and keeps nothing.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// read treats an unreadable file as a missing one: the next place may have it.
func (f folder) read(name string) ([]byte, bool) {
	if f == "" {
		return nil, false
	}
	data, err := os.ReadFile(f.path(name))
	return data, err == nil
}

func (f folder) write(name string, data []byte) error {
	if old, ok := f.read(name); f == "" || ok && bytes.Equal(old, data) {
		return nil
	}
	return atomicfile.Write(f.path(name), data)
}

func (f folder) checkVersion() (exists bool, err error) {
	data, err := os.ReadFile(f.path("version"))
	if errors.Is(err, fs.ErrPermission) {
		return false, err
	}
	if version := strings.TrimSpace(string(data)); err == nil && version != folderVersion {
		return false, fmt.Errorf("%s has layout version %.20q, and this avril reads version %s: upgrade avril, or delete the folder and run with --vendor",
			f, version, folderVersion)
	}
	return err == nil, nil
}

// keepInCache ignores failure: an unwritable cache costs downloads and changes no result.
func (s *Store) keepInCache(name string, data []byte) { _ = s.cache.write(name, data) }

// keepInVendor writes a source that a program uses, under --vendor.
func (s *Store) keepInVendor(name string, data []byte) error {
	if !s.options.Vendor {
		return nil
	}
	// Git must not convert line endings, or every checksum would fail.
	for _, file := range []struct {
		name string
		data []byte
	}{{".gitattributes", []byte("* -text\n")}, {"version", []byte(folderVersion + "\n")}, {name, data}} {
		_, err := s.vendored.get(file.name, func() (struct{}, error) { return struct{}{}, s.vendor.write(file.name, file.data) })
		if err != nil {
			return fmt.Errorf("--vendor: %w", err)
		}
	}
	return nil
}

// expectation is the checksum that a source must have, and who says so.
type expectation struct{ url, sum, authority string }

func (e expectation) verify(data []byte, origin, remedy string) error {
	if actual := checksum(data); actual != e.sum {
		return fmt.Errorf("integrity check failed for %s: %s has checksum %s, but %s expects %s (%s)",
			e.url, origin, actual, e.authority, e.sum, remedy)
	}
	return nil
}

// folders lists where copies are kept, in the order that they are tried.
func (s *Store) folders() []folder {
	if s.hasVendor {
		return []folder{s.vendor, s.cache}
	}
	return []folder{s.cache}
}

// stored returns a verified copy from the vendor folder or the cache, if there is one.
func (s *Store) stored(name string, want expectation) (data []byte, found bool, err error) {
	for _, f := range s.folders() {
		if data, found, err = s.storedIn(f, name, want); found {
			break
		}
	}
	return data, found, err
}

// storedIn takes a damaged cache entry for a miss when it can be downloaded
// again. A changed vendor file is always an error, since it may be someone's work.
func (s *Store) storedIn(f folder, name string, want expectation) (data []byte, found bool, err error) {
	if data, found = f.read(name); !found {
		return nil, false, nil
	}
	if f == s.vendor {
		return data, true, want.verify(data, f.path(name), "restore the file, or delete it and run with --vendor")
	}
	err = want.verify(data, f.path(name), "run without --offline to download it again")
	if err != nil && !s.options.Offline {
		return nil, false, nil
	}
	return data, true, err
}

// fileName makes text safe as one element of a path, and keeps it readable.
func fileName(text string) string {
	safe := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, text)
	return strings.TrimLeft(safe[max(0, len(safe)-80):], ".")
}
