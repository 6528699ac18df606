package packages

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"avril/pkg/project"
	"avril/pkg/semver"
)

// release is one version of a package, as its <version>_meta.json describes it.
type release struct {
	Manifest map[string]struct{ Checksum string }
	Exports  map[string]string
	// ModuleGraph2 only guides prefetching, so it is decoded there, where a fault does no harm.
	ModuleGraph2 map[string]json.RawMessage

	name, version, sum string
	raw                []byte
}

func (r *release) String() string { return r.name + "@" + r.version }

// manifestPath and filePath are relative to the registry.
func (r *release) manifestPath() string        { return r.name + "/" + r.version + "_meta.json" }
func (r *release) filePath(file string) string { return r.name + "/" + r.version + file }

func (s *Store) fileURL(r *release, file string) string {
	return s.registry + (&url.URL{Path: r.filePath(file)}).EscapedPath()
}

// registryName is the place of a registry's file in a folder. A mirror shares
// the place of the registry that the lock names.
func (s *Store) registryName(path string) string {
	host := "jsr.io"
	if registry := s.lock.registry; registry != defaultRegistry {
		_, address, _ := strings.Cut(registry, "://")
		host = fileName(address) + hexHash([]byte(registry))[:8]
	}
	return "jsr/" + host + "/" + path
}

func (s *Store) release(name, version string) (*release, error) {
	r := &release{name: name, version: version}
	return s.releases.get(r.String(), func() (*release, error) { return r, s.loadRelease(r) })
}

func (s *Store) loadRelease(r *release) (err error) {
	key, name := s.lock.registry+r.manifestPath(), s.registryName(r.manifestPath())
	want := expectation{s.registry + r.manifestPath(), s.lock.get(manifests, key), s.lock.path}
	if want.sum != "" {
		r.raw, err = s.verified(name, want)
	} else if err = s.lock.mayAdd(key); err == nil {
		r.raw, err = s.unlockedManifest(name, want)
	}
	if errors.Is(err, errNotFound) {
		return fmt.Errorf("version %s of %s not found: %w", r.version, r.name, err)
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(r.raw, r); err != nil {
		return fmt.Errorf("%s is not a JSR manifest: %w", want.url, err)
	}
	for file := range r.Manifest {
		if rest, ok := strings.CutPrefix(file, "/"); !ok || !fs.ValidPath(rest) || strings.ContainsAny(file, "\\\x00") {
			return fmt.Errorf("the manifest of %s has the path %q, which is not a plain path inside the package", r, file)
		}
	}
	r.sum = checksum(r.raw)
	s.keepInCache(name, r.raw)
	s.keepInCache(name+sumSuffix, []byte(r.sum))
	return nil
}

// sumSuffix names the file that holds a manifest's checksum, for projects with no lock to hold it.
const sumSuffix = ".sha256"

// unlockedManifest prefers the registry's word when the result is about to be
// locked, so that a bad copy cannot vouch for itself.
func (s *Store) unlockedManifest(name string, want expectation) ([]byte, error) {
	for _, f := range s.folders() {
		if sum, ok := f.read(name + sumSuffix); ok && want.sum == "" {
			want.sum, want.authority = string(sum), f.path(name+sumSuffix)
		}
	}
	if want.sum != "" && s.lock.path == "" {
		if data, found, err := s.stored(name, want); found {
			return data, err
		}
	}
	data, err := s.client.follow(want.url)
	if want.sum != "" && errors.Is(err, errUnavailable) {
		if data, found, err := s.stored(name, want); found {
			return data, err
		}
	}
	return data, err
}

// verified returns a registry file whose checksum is known, from the nearest place that has it.
func (s *Store) verified(name string, want expectation) ([]byte, error) {
	data, found, err := s.stored(name, want)
	if found {
		return data, err
	}
	if data, err = s.client.follow(want.url); err != nil {
		return nil, err
	}
	remedy := "a published version never changes, so check the registry"
	if s.registry != s.lock.registry {
		remedy = "the lock is for " + s.lock.registry + "; a registry that is not its mirror needs its own --lock=FILE"
	}
	if err := want.verify(data, "the download", remedy); err != nil {
		return nil, err
	}
	s.keepInCache(name, data)
	return data, nil
}

// useRelease records that a program depends on r.
func (s *Store) useRelease(r *release) error {
	s.lock.set(manifests, s.lock.registry+r.manifestPath(), r.sum)
	name := s.registryName(r.manifestPath())
	if err := s.keepInVendor(name, r.raw); err != nil {
		return err
	}
	return s.keepInVendor(name+sumSuffix, []byte(r.sum))
}

func (r *release) export(name string) (file string, err error) {
	target, ok := r.Exports[name]
	if !ok {
		return "", fmt.Errorf("%s does not export %q; it exports %q", r, name, slices.Sorted(maps.Keys(r.Exports)))
	}
	file = "/" + path.Clean(target)
	if _, ok := r.Manifest[file]; !ok {
		return "", fmt.Errorf("%s exports %q as %q, which is not a file in its manifest", r, name, target)
	}
	return file, nil
}

func (s *Store) file(r *release, file string) ([]byte, error) {
	entry, ok := r.Manifest[file]
	if !ok {
		return nil, fmt.Errorf("%s has no file %q in its manifest", r, file)
	}
	return s.files.get(r.filePath(file), func() ([]byte, error) {
		return s.verified(s.registryName(r.filePath(file)), expectation{s.fileURL(r, file), entry.Checksum, "the manifest of " + r.String()})
	})
}

// packageFile is a URL of the form <registry>@scope/name/version/file in its parts.
type packageFile struct{ name, version, file string }

func (s *Store) parseFileURL(address string) (packageFile, bool) {
	rest, inRegistry := strings.CutPrefix(address, s.registry+"@")
	u, err := url.Parse("/@" + rest)
	if !inRegistry || err != nil {
		return packageFile{}, false
	}
	parts := strings.SplitN(u.Path, "/", 5)
	if len(parts) < 5 {
		return packageFile{}, false
	}
	f := packageFile{parts[1] + "/" + parts[2], parts[3], "/" + parts[4]}
	spec, err := project.ParseSpecifier("jsr:" + f.name)
	_, isVersion := semver.Parse(f.version)
	return f, err == nil && spec.Name == f.name && isVersion
}

// PackageOf reports whether a URL is a file of a JSR package, and names the package as jsr:@scope/name@version.
func (s *Store) PackageOf(address string) (specifier string, ok bool) {
	if !strings.HasPrefix(address, "http") || s.open() != nil {
		return "", false
	}
	f, ok := s.parseFileURL(address)
	if !ok {
		return "", false
	}
	return "jsr:" + f.name + "@" + f.version, true
}

func (s *Store) fetchPackageFile(f packageFile) ([]byte, error) {
	r, err := s.release(f.name, f.version)
	if err != nil {
		return nil, err
	}
	s.prefetch(r, f.file)
	body, err := s.file(r, f.file)
	if err != nil {
		return nil, err
	}
	if err := s.useRelease(r); err != nil {
		return nil, err
	}
	return body, s.keepInVendor(s.registryName(r.filePath(f.file)), body)
}
