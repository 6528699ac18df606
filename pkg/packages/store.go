// Package packages fetches JSR packages and URL modules, and keeps them honest
// through the lock, the cache and the vendor folder. docs/packages.md describes the stored formats.
package packages

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"avril/pkg/options"
	"avril/pkg/project"
)

const defaultRegistry = "https://jsr.io/"

// LockName is the name of the lock file beside avril.conf.
const LockName = "avril.lock"

// Store serves remote sources. It is safe for concurrent use and loads each source once.
//
// Loading and using are separate steps. Prefetching only loads, so the lock and
// the vendor folder gain nothing but what a program really imports.
type Store struct {
	options options.Modules
	project *project.Project
	client  *client
	// open reads the lock and sets the fields below, on first use.
	open   func() error
	opened atomic.Bool

	lock *lock
	// registry ends in a slash.
	registry      string
	cache, vendor folder
	// hasVendor says that the vendor folder exists; it is read with or without --vendor.
	hasVendor bool

	versionLists memo[versionList]
	releases     memo[*release]
	files        memo[[]byte]
	hops         memo[*hop]
	vendored     memo[struct{}]
	prefetched   sync.Map
}

// Source is a remote module. Callers must not change Body.
type Source struct {
	// URL is where the redirects ended.
	URL string
	// ContentType is the server's header. It is empty for a package's file, whose extension decides.
	ContentType string
	Body        []byte
}

// New returns a store and does no I/O. progress, which may be nil, is called
// from any goroutine with a line for each download as it starts.
func New(o options.Modules, p *project.Project, progress func(line string)) *Store {
	s := &Store{options: o, project: p, client: newClient(o.Offline, progress)}
	s.open = sync.OnceValue(s.readSettings)
	return s
}

// Check reports a bad --jsr-registry, lock or vendor folder now, before any import would.
func (s *Store) Check() error { return s.open() }

// Registry returns the JSR registry's URL, with a final slash.
func (s *Store) Registry() (string, error) {
	if err := s.open(); err != nil {
		return "", err
	}
	return s.registry, nil
}

func (s *Store) readSettings() (err error) {
	path := s.options.Lock
	if path == "" && s.project.ConfPath != "" {
		path = filepath.Join(s.project.Root, LockName)
	}
	if s.options.JSRRegistry != "" {
		if s.registry, err = parseRegistry(s.options.JSRRegistry); err != nil {
			return fmt.Errorf("--jsr-registry: %w", err)
		}
	}
	if s.lock, err = openLock(path, s.registry, s.options.Frozen); err != nil {
		return err
	}
	if s.registry == "" {
		s.registry = s.lock.registry
	}
	if s.options.CacheDir != "" {
		s.cache = folder(filepath.Join(s.options.CacheDir, "packages", "v"+folderVersion))
	}
	s.vendor = folder(filepath.Join(s.project.Root, "vendor", "avril"))
	s.hasVendor, err = s.vendor.checkVersion()
	s.opened.Store(err == nil)
	return err
}

func parseRegistry(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || !isWeb(u) || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", fmt.Errorf("a registry is an http or https URL with no user name or query, such as %s", defaultRegistry)
	}
	u.Host = strings.ToLower(u.Host)
	return strings.TrimRight(u.String(), "/") + "/", nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// Flush merges what was used since the last call into the lock file. It is free when that is nothing.
func (s *Store) Flush() error {
	if !s.opened.Load() {
		return nil
	}
	return s.lock.flush()
}

// checksum spells a hash as the lock and JSR's manifests do.
func checksum(data []byte) string { return "sha256-" + hexHash(data) }

func hexHash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
