package capability

import "errors"

// scope is what one flag, or one kind of a pledge, names.
type scope struct {
	all   bool
	rules []rule
}

// rule is one value of a flag. Each kind fills the fields that it needs.
type rule struct {
	// typed is the value as the user wrote it.
	typed string
	// paths hold no symlinks, except as a last element.
	paths []string
	host  hostRule
	// url is a normalised URL prefix.
	url string
}

func (s *scope) empty() bool { return !s.all && len(s.rules) == 0 }

// find returns the first matching value, which is empty for a bare flag.
func (s *scope) find(match func(rule) bool) (typed string, ok bool) {
	if s.all {
		return "", true
	}
	for _, r := range s.rules {
		if match(r) {
			return r.typed, true
		}
	}
	return "", false
}

func parseScope(kind Kind, values []string, cwd string) (scope, error) {
	var s scope
	for _, value := range values {
		r, err := parseRule(kind, value, cwd)
		if err != nil {
			return scope{}, err
		}
		s.rules = append(s.rules, r)
	}
	return s, nil
}

func parseRule(kind Kind, value, cwd string) (r rule, err error) {
	if value == "" {
		return r, errors.New("a value is empty")
	}
	r.typed = value
	switch kind {
	case Read, Write:
		r.paths = pathsOf(value, cwd)
	case Net:
		r.host, err = parseHostRule(value)
	case Run:
		r.paths = programPaths(value, cwd)
	case JSExec:
		return parseImportRule(value, cwd)
	}
	return r, err
}
