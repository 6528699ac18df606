package capability

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// CheckImport judges loading target, an absolute path or a URL, as a module.
// implicit says that an entry's own grant covers it; without that it needs
// js-exec. Either way pledges bind, and so do --deny-js-exec, --deny-read for
// a path and --deny-net for a URL. A package's module comes with its jsr: or
// npm: specifier, by which a flag may name it too.
func (s *Set) CheckImport(target string, implicit bool, specifier ...string) error {
	st := s.state.Load()
	if st.unrestricted(JSExec) {
		return nil
	}
	r := request{kind: JSExec, resource: target, value: target, implicit: implicit}
	var covers func(rule) bool
	if filepath.IsAbs(target) {
		resolved, err := resolve(target, true)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		r.resource, r.value, covers = resolved, st.shorten(resolved), holdsPath(resolved)
		if typed, ok := st.deny[Read].find(covers); ok {
			return &Denied{Read, resolved, refusedBy(Read, typed)}
		}
	} else {
		normal, host, port := normalURL(target)
		onHost := netRequest(host, port).covers
		covers = func(r rule) bool { return underURL(normal, r.url) || onHost(r) }
		// A bare --deny-net is aimed at what tests do, and leaves their packages alone.
		if host != "" && (!implicit || !st.deny[Net].all) {
			if err := s.CheckAddress(host, port); err != nil {
				return err
			}
		}
		if strings.HasPrefix(normal, "data:") {
			r.resource, r.value = fmt.Sprintf("%.60s", target), "data:"
		}
	}
	name := ""
	if len(specifier) > 0 {
		name = packageName(specifier[0])
	}
	if strings.HasPrefix(name, "jsr:") {
		r.resource, r.value = specifier[0], name
	}
	r.covers = func(r rule) bool { return underURL(name, r.url) || covers(r) }
	return st.judge(r)
}

// packageName cuts a jsr: or npm: specifier before its version or subpath.
func packageName(specifier string) string {
	scheme, rest, ok := strings.Cut(specifier, ":")
	if !ok {
		return ""
	}
	rest, start := strings.TrimPrefix(rest, "/"), 0
	if strings.HasPrefix(rest, "@") {
		start = max(strings.IndexByte(rest, '/'), 0) + 1
	}
	if end := strings.IndexAny(rest[start:], "@/"); end >= 0 {
		rest = rest[:start+end]
	}
	return scheme + ":" + rest
}

// parseImportRule reads a js-exec value: a URL prefix, a path or a host.
func parseImportRule(value, cwd string) (rule, error) {
	r := rule{typed: value}
	scheme, _, _ := strings.Cut(value, ":")
	switch strings.ToLower(scheme) {
	case "file":
		u, err := url.Parse(value)
		if err != nil {
			return r, err
		}
		r.paths = pathsOf(u.Path, cwd)
	case "jsr", "npm":
		// A version or subpath could not be held against every spelling of an import.
		if r.url = packageName(value); r.url != value {
			return r, fmt.Errorf("%q must name a whole package: write %s", value, r.url)
		}
	case "http", "https", "data":
		r.url, _, _ = normalURL(value)
	default:
		r.paths = pathsOf(value, cwd)
		if _, err := os.Lstat(r.paths[0]); err != nil && strings.ContainsAny(value, ".:") {
			// What is no host either stays a path that may come to exist.
			r.host, _ = parseHostRule(value)
		}
	}
	return r, nil
}

// normalURL gives the spellings of one web address the same text. Other URLs have no host and stay as they are.
func normalURL(raw string) (normal, host string, port int) {
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" {
		return raw, "", AnyPort
	}
	if port, err = strconv.Atoi(u.Port()); err != nil {
		port = 80
		if u.Scheme == "https" {
			port = 443
		}
	}
	host = normalHost(u.Hostname())
	return fmt.Sprintf("%s://%s:%d%s", u.Scheme, host, port, path.Clean("/"+u.Path)), host, port
}

// underURL reports that target is prefix or continues it at a boundary, so /lib does not reach /lib2.
func underURL(target, prefix string) bool {
	rest, ok := strings.CutPrefix(target, prefix)
	if !ok || prefix == "" {
		return false
	}
	return rest == "" || rest[0] == '/' || strings.HasSuffix(prefix, "/") || strings.HasSuffix(prefix, ":")
}
