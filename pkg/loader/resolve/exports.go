package resolve

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

const codeInvalidTarget = "ERR_INVALID_PACKAGE_TARGET"

// errUnmatched says that no condition applied, so the next alternative is due; errExcluded that the answer was null.
var (
	errUnmatched = errors.New("no condition matches")
	errExcluded  = errors.New("excluded")
)

// exports resolves a subpath, "." or "./…", through a package's "exports".
func (s *Search) exports(m *Manifest, subpath string) (string, error) {
	table, dotted := m.exports, 0
	for _, key := range table.keys {
		if strings.HasPrefix(key, ".") {
			dotted++
		}
	}
	if dotted == 0 {
		table = &target{keys: []string{"."}, index: map[string]*target{".": table}}
	} else if dotted < len(table.keys) {
		return "", &Error{"ERR_INVALID_PACKAGE_CONFIG",
			fmt.Sprintf(`Invalid package config %s: "exports" mixes subpaths with conditions`, m.Path)}
	}
	path, err := s.lookup(m, table, subpath)
	if !errors.Is(err, errUnmatched) && !errors.Is(err, errExcluded) {
		return path, err
	}
	message := fmt.Sprintf(`Package subpath '%s' is not defined by "exports" in %s`, subpath, m.Path)
	if subpath == "." {
		message = `No "exports" main defined in ` + m.Path
	}
	return "", &Error{"ERR_PACKAGE_PATH_NOT_EXPORTED", message}
}

// Imports resolves a "#name" through the "imports" of dir's package. The answer is a file,
// or a bare specifier that is to be resolved from the manifest's folder.
func (s *Search) Imports(dir, specifier string) (string, *Manifest, error) {
	m, err := s.Scope(dir)
	if err != nil {
		return "", nil, err
	}
	where := "any package.json"
	if m != nil {
		where = m.Path
	}
	if m != nil && m.imports != nil {
		answer, err := s.lookup(m, m.imports, specifier)
		if !errors.Is(err, errUnmatched) && !errors.Is(err, errExcluded) {
			return answer, m, err
		}
	} else if s.Require {
		return "", nil, ErrNotFound
	}
	return "", nil, &Error{"ERR_PACKAGE_IMPORT_NOT_DEFINED",
		fmt.Sprintf(`Package import specifier "%s" is not defined by "imports" in %s`, specifier, where)}
}

// MatchPattern picks the key that matches name best: itself, or else the pattern with the most before its "*",
// then the longest. It returns what the "*" stands for, which has at least minimum bytes.
func MatchPattern(keys []string, name string, minimum int) (best, star string, ok bool) {
	bestPrefix := -1
	for _, key := range keys {
		prefix, suffix, isPattern := strings.Cut(key, "*")
		if !isPattern && key == name {
			return key, "", true
		}
		if !isPattern || strings.Contains(suffix, "*") || len(name) < len(prefix)+len(suffix)+minimum ||
			!strings.HasPrefix(name, prefix) || !strings.HasSuffix(name, suffix) {
			continue
		}
		if len(prefix) > bestPrefix || len(prefix) == bestPrefix && len(key) > len(best) {
			best, star, bestPrefix = key, name[len(prefix):len(name)-len(suffix)], len(prefix)
		}
	}
	return best, star, bestPrefix >= 0
}

func (s *Search) lookup(m *Manifest, table *target, name string) (string, error) {
	key, star, ok := MatchPattern(table.keys, name, 1)
	if !ok || strings.HasSuffix(key, "/") {
		return "", errUnmatched
	}
	answer, err := s.choose(m, table.index[key], key, star)
	if err != nil || !filepath.IsAbs(answer) {
		return answer, err
	}
	if path, ok := s.exact(answer); ok {
		return path, nil
	}
	return "", fmt.Errorf("%w: %s points to %s", ErrNotFound, m.Path, answer)
}

func (s *Search) matches(condition string) bool {
	switch condition {
	case "default", "node", "module-sync", "avril":
		return true
	}
	return s.Require && condition == "require" || !s.Require && condition == "import" ||
		slices.Contains(s.Conditions, condition)
}

// choose walks conditions and fallback lists down to one target.
func (s *Search) choose(m *Manifest, t *target, key, star string) (string, error) {
	switch t.kind {
	case nullTarget:
		return "", errExcluded
	case objectTarget:
		for _, condition := range t.keys {
			if s.matches(condition) {
				if answer, err := s.choose(m, t.index[condition], key, star); !errors.Is(err, errUnmatched) {
					return answer, err
				}
			}
		}
		return "", errUnmatched
	case listTarget:
		last := errUnmatched
		if len(t.values) == 0 {
			last = errExcluded
		}
		for _, value := range t.values {
			answer, err := s.choose(m, value, key, star)
			coded, _ := errors.AsType[*Error](err)
			switch {
			case errors.Is(err, errUnmatched):
			case errors.Is(err, errExcluded), coded != nil && coded.Code == codeInvalidTarget:
				last = err
			default:
				return answer, err
			}
		}
		return "", last
	}
	return expand(m, t, key, star)
}

// expand fills in a target's "*" and checks that it stays inside the package.
func expand(m *Manifest, t *target, key, star string) (string, error) {
	text := t.text
	if star != "" {
		text = strings.ReplaceAll(text, "*", star)
	}
	if t.kind == textTarget && strings.HasPrefix(key, "#") && text != "" && !IsPath(text) {
		return text, nil
	}
	inside, relative := strings.CutPrefix(t.text, "./")
	if t.kind != textTarget || !relative || escapes(inside) {
		return "", &Error{codeInvalidTarget,
			fmt.Sprintf(`Invalid target "%s" for '%s' in %s: it must start with "./" and stay in the package`, t.text, key, m.Path)}
	}
	if escapes(star) || escapes(text[len("./"):]) {
		return "", &Error{"ERR_INVALID_MODULE_SPECIFIER",
			fmt.Sprintf(`Invalid module: "%s" is not a valid match for '%s' in %s`, star, key, m.Path)}
	}
	return filepath.Join(m.Dir(), Unescape(text)), nil
}

func escapes(subpath string) bool {
	for segment := range strings.FieldsFuncSeq(Unescape(subpath), func(r rune) bool { return r == '/' || r == '\\' }) {
		if segment == "." || segment == ".." || strings.EqualFold(segment, "node_modules") {
			return true
		}
	}
	return false
}

// Unescape decodes a URL's path. Text that is not validly encoded stands for itself.
func Unescape(path string) string {
	if decoded, err := url.PathUnescape(path); err == nil {
		return decoded
	}
	return path
}
