package packages

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"avril/pkg/project"
	"avril/pkg/semver"
)

// versionList is a package's meta.json.
type versionList struct {
	Versions map[string]struct{ Yanked bool }
	raw      []byte
}

// resolution is where a specifier leads.
type resolution struct {
	// key is the specifier's name in the lock.
	key     string
	release *release
	// file starts with a slash, as in the manifest.
	file string
	// list is what the version was picked from; it is empty for a locked or exact one.
	list versionList
}

// ResolveJSR returns the URL of the module that a jsr: specifier names, and
// starts to fetch what that module imports. A specifier with no version takes
// its range from the project's deps.
func (s *Store) ResolveJSR(specifier string) (url string, err error) {
	if err := s.open(); err != nil {
		return "", err
	}
	r, err := s.resolve(specifier)
	if err == nil {
		err = s.useRelease(r.release)
	}
	// With no lock, only the list can answer the range when offline.
	if err == nil && s.lock.path == "" && r.list.raw != nil {
		err = s.keepInVendor(s.registryName(r.release.name+"/meta.json"), r.list.raw)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", specifier, err)
	}
	s.lock.set(specifiers, r.key, r.release.version)
	s.prefetch(r.release, r.file)
	return s.fileURL(r.release, r.file), nil
}

func (s *Store) resolve(specifier string) (r resolution, err error) {
	spec, err := project.ParseSpecifier(specifier)
	if err != nil {
		return r, err
	}
	r.key = spec.Package()
	// These spellings mean the same range, so one that is locked decides for the others.
	keys := []string{r.key, specifier}
	if dep := s.project.Deps[spec.Name]; dep.Scheme == "jsr" && (spec.Range == "" || spec.Range == dep.Range) {
		spec.Range = dep.Range
		keys = append(keys, dep.Package(), "jsr:"+dep.Name)
	}
	versions, err := spec.Versions()
	if err != nil {
		return r, err
	}
	version, lockedAs := s.lockedVersion(keys, versions)
	if lockedAs == specifier {
		r.key = specifier
	}
	if lockedAs != r.key {
		if err := s.lock.mayAdd(r.key); err != nil {
			return r, err
		}
	}
	if version == "" {
		if version, r.list, err = s.pickVersion(spec, versions); err != nil {
			return r, err
		}
	}
	if r.release, err = s.release(spec.Name, version); err != nil {
		return r, err
	}
	r.file, err = r.release.export("." + strings.TrimSuffix(spec.Subpath, "/"))
	return r, err
}

// lockedVersion passes over an entry that the range has since left behind.
func (s *Store) lockedVersion(keys []string, versions semver.Range) (version, key string) {
	for _, key := range keys {
		version := s.lock.get(specifiers, key)
		if v, ok := semver.Parse(version); ok && versions.Contains(v) {
			return version, key
		}
	}
	return "", ""
}

func (s *Store) pickVersion(spec project.Specifier, versions semver.Range) (string, versionList, error) {
	if exact, ok := versions.Exact(); ok {
		return exact, versionList{}, nil
	}
	list, err := s.versionLists.get(spec.Name, func() (versionList, error) { return s.loadVersionList(spec.Name) })
	if err != nil {
		return "", list, err
	}
	parsed := make(map[string]semver.Version, len(list.Versions))
	for text := range list.Versions {
		if v, ok := semver.Parse(text); ok {
			parsed[text] = v
		}
	}
	newestFirst := slices.Sorted(maps.Keys(parsed))
	slices.SortStableFunc(newestFirst, func(a, b string) int { return parsed[b].Compare(parsed[a]) })
	for i, text := range newestFirst {
		if list.Versions[text].Yanked {
			newestFirst[i] += " (yanked)"
		} else if versions.Contains(parsed[text]) {
			return text, list, nil
		}
	}
	if len(newestFirst) == 0 {
		return "", list, fmt.Errorf("%s has no published version", spec.Name)
	}
	return "", list, fmt.Errorf("no version of %s matches %q; the newest are %s",
		spec.Name, spec.Range, strings.Join(newestFirst[:min(5, len(newestFirst))], ", "))
}

// loadVersionList asks the registry first, because the list changes over time.
func (s *Store) loadVersionList(name string) (list versionList, err error) {
	path := name + "/meta.json"
	list.raw, err = s.client.follow(s.registry + path)
	if errors.Is(err, errNotFound) {
		return list, fmt.Errorf("package %s not found: %w", name, err)
	}
	if errors.Is(err, errUnavailable) {
		for _, f := range s.folders() {
			if raw, ok := f.read(s.registryName(path)); ok && json.Unmarshal(raw, &list) == nil {
				list.raw = raw
				return list, nil
			}
		}
	}
	if err != nil {
		return list, err
	}
	if err := json.Unmarshal(list.raw, &list); err != nil {
		return list, fmt.Errorf("%s is not a JSR version list: %w", s.registry+path, err)
	}
	s.keepInCache(s.registryName(path), list.raw)
	return list, nil
}
