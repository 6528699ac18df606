package packages

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"avril/pkg/relaxedjson"
	"avril/pkg/semver"
)

const lockVersion = "1"

// section is one table of the lock.
type section int

const (
	// specifiers maps a jsr: specifier without its subpath to an exact version.
	specifiers section = iota
	// manifests maps the URL of a version's manifest to its checksum.
	manifests
	// redirects maps a URL module's address to the next one.
	redirects
	// remote maps a URL module's final address to its checksum.
	remote
	sectionCount
)

var sectionNames = [sectionCount]string{"specifiers", "packages", "redirects", "remote"}

// lockFile is the content of avril.lock.
type lockFile struct {
	registry string
	sections [sectionCount]map[string]string
	// foreign holds the members that other tools wrote, to be written back.
	foreign []relaxedjson.Member
}

// readLockFile takes a missing or blank file for an empty lock.
func readLockFile(path string) (*lockFile, error) {
	f := new(lockFile)
	for i := range f.sections {
		f.sections[i] = map[string]string{}
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil {
		return nil, err
	}
	root, err := relaxedjson.Parse(path, data)
	if err != nil {
		return nil, err
	}
	members, err := root.Object("the lock")
	if err != nil || len(members) == 0 {
		return f, err
	}
	// The version comes first, because another version's members may mean anything.
	at := slices.IndexFunc(members, func(m relaxedjson.Member) bool { return m.Key.Text == "version" })
	if at < 0 {
		return nil, root.Errorf("this is not an avril lock: it has no version")
	}
	if version := members[at].Value; string(version.JSON()) != lockVersion {
		return nil, version.Errorf("the lock has version %.20s, and this avril reads version %s: upgrade avril, or delete the lock",
			version.JSON(), lockVersion)
	}
	for _, m := range members {
		if err := f.readMember(m); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *lockFile) readMember(m relaxedjson.Member) (err error) {
	switch s := section(slices.Index(sectionNames[:], m.Key.Text)); {
	case m.Key.Text == "version":
	case m.Key.Text == "jsrRegistry":
		if f.registry, err = parseRegistry(m.Value.Text); err != nil {
			return m.Value.Errorf("%v", err)
		}
	case s < 0:
		f.foreign = append(f.foreign, m)
	default:
		entries, err := m.Value.Strings(m.Key.Text)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if shape, ok := s.accepts(entry.Value.Text); !ok {
				return entry.Value.Errorf("%q is not %s", entry.Value.Text, shape)
			}
			f.sections[s][entry.Key.Text] = entry.Value.Text
		}
	}
	return nil
}

func (s section) accepts(value string) (shape string, ok bool) {
	switch s {
	case specifiers:
		_, ok = semver.Parse(value)
		return "an exact version", ok
	case redirects:
		u, err := url.Parse(value)
		return "an http or https URL", err == nil && isWeb(u)
	default:
		digits, ok := strings.CutPrefix(value, "sha256-")
		return "sha256- and 64 hexadecimal digits", ok && len(digits) == 64 && strings.Trim(digits, "0123456789abcdef") == ""
	}
}

func (f *lockFile) format() []byte {
	out := fmt.Appendf(nil, "version: %s\njsrRegistry: %s\n", lockVersion, relaxedjson.Quote(f.registry))
	for s, entries := range f.sections {
		if len(entries) == 0 {
			if section(s) <= manifests {
				out = fmt.Appendf(out, "%s: {}\n", sectionNames[s])
			}
			continue
		}
		out = fmt.Appendf(out, "%s: {\n", sectionNames[s])
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			out = fmt.Appendf(out, "  %s: %s\n", relaxedjson.Quote(key), relaxedjson.Quote(entries[key]))
		}
		out = append(out, "}\n"...)
	}
	for _, m := range f.foreign {
		out = fmt.Appendf(out, "%s: %s\n", m.Key.JSON(), m.Value.JSON())
	}
	return out
}
