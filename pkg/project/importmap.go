package project

import (
	"iter"
	"net/url"
	"strings"

	"avril/pkg/relaxedjson"
)

// MapSpecifier applies scopes, imports and then deps to what the module at
// referrerURL imports. The result is an absolute URL: file:, https:, jsr:, npm: and so on.
// A versionless jsr: specifier is left as it is, because the lock records it as imported.
func (p *Project) MapSpecifier(specifier, referrerURL string) (string, bool) {
	// Installed packages have their own package.json to say what their imports mean.
	if p.ConfPath == "" || strings.Contains(strings.TrimPrefix(referrerURL, "file://"+p.Root), "/node_modules/") {
		return "", false
	}
	key := specifier
	if isRelative(specifier) {
		if referrer, err := url.Parse(referrerURL); err == nil {
			key = absolute(specifier, referrer)
		}
	}
	if len(p.scopes) > 0 {
		for scope := range prefixes(referrerURL) {
			if mapped, ok := applyRules(p.scopes[scope], key); ok {
				return mapped, true
			}
		}
	}
	if mapped, ok := applyRules(p.Imports, key); ok {
		return mapped, true
	}
	if bare, err := ParseSpecifier("npm:" + specifier); err == nil && bare.Range == "" && !isRelative(specifier) {
		if dep, ok := p.Deps[bare.Name]; ok {
			return dep.Package() + bare.Subpath, true
		}
	}
	return "", false
}

// prefixes yields text and then each of its beginnings that ends in a slash, longest first.
func prefixes(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" && yield(text) {
			text = text[:strings.LastIndexByte(text[:len(text)-1], '/')+1]
		}
	}
}

func applyRules(rules map[string]string, specifier string) (string, bool) {
	for prefix := range prefixes(specifier) {
		target, ok := rules[prefix]
		rest := specifier[len(prefix):]
		switch {
		case !ok:
		case rest == "" || isPackage(target):
			return target + rest, true
		default:
			base, err := url.Parse(target)
			if err != nil {
				return "", false
			}
			// As in a browser, ".." may not climb out of the target.
			mapped := absolute("./"+rest, base)
			return mapped, !strings.Contains(rest, "..") || strings.HasPrefix(mapped, target)
		}
	}
	return "", false
}

func isRelative(specifier string) bool {
	return strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") || strings.HasPrefix(specifier, "/")
}

func isPackage(target string) bool {
	return strings.HasPrefix(target, "jsr:") || strings.HasPrefix(target, "npm:")
}

// absolute resolves a relative specifier and leaves any other alone.
func absolute(specifier string, base *url.URL) string {
	if !isRelative(specifier) {
		return specifier
	}
	ref, err := url.Parse(specifier)
	if err != nil {
		// A stray % is part of a file's name.
		ref = &url.URL{Path: specifier}
	}
	return base.ResolveReference(ref).String()
}

func parseImports(object relaxedjson.Value, what string, base *url.URL) (map[string]string, error) {
	members, err := object.Strings(what)
	if err != nil {
		return nil, err
	}
	rules := make(map[string]string, len(members))
	for _, m := range members {
		key, target := absolute(m.Key.Text, base), absolute(m.Value.Text, base)
		if !strings.Contains(target, ":") {
			return nil, m.Value.Errorf("%q must start with ./, ../ or /, or be a URL such as jsr:@std/path@^1", target)
		}
		if strings.HasSuffix(key, "/") && !strings.HasSuffix(target, "/") {
			return nil, m.Value.Errorf("%q must end in a slash, because %q does", m.Value.Text, m.Key.Text)
		}
		rules[key] = target
		// A name for a package is a name for its subpaths too.
		if _, spelled := rules[key+"/"]; isPackage(target) && !spelled && !strings.HasSuffix(key, "/") {
			rules[key+"/"] = target + "/"
		}
	}
	return rules, nil
}

func parseScopes(object relaxedjson.Value, base *url.URL) (map[string]map[string]string, error) {
	members, err := object.Object("scopes")
	if err != nil {
		return nil, err
	}
	scopes := make(map[string]map[string]string, len(members))
	for _, m := range members {
		if scopes[absolute(m.Key.Text, base)], err = parseImports(m.Value, "a scope", base); err != nil {
			return nil, err
		}
	}
	return scopes, nil
}
