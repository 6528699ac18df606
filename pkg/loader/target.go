package loader

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"avril/pkg/loader/resolve"
	"avril/pkg/project"
)

// target is where a specifier leads.
type target struct {
	url string
	// path is a local file's real path, and suffix the query and hash that it was imported with.
	path, suffix string
	// extension tells the language. For a module that is not a file, it follows from mediaType.
	extension, mediaType string
	// text is the content of a module that is not a file, or is inline: code on the command line, which only has a path.
	text    string
	inline  bool
	builtin bool
	// remote marks a web URL or a JSR package. Until it is fetched it has no extension or text.
	remote bool
	// jsr is the specifier, without a version, of a package that is still to be resolved.
	jsr string
	// packageDir is the real folder of the installed package that a bare specifier named.
	packageDir string
	// alias is the npm: or jsr: specifier by which a flag may name the module.
	alias string
}

func (t *target) name() string {
	if t.path != "" {
		return t.path + t.suffix
	}
	return t.url
}

// inPackage says whether the target is a file of a JSR package, or inside the installed package that was named.
func (t *target) inPackage() bool {
	return t.remote && t.alias != "" || t.packageDir != "" && strings.HasPrefix(t.path, asFolder(t.packageDir))
}

// place names the target in messages and for the capability check.
func (t *target) place() string { return cmp.Or(t.path, t.url) }

func (m *Module) place() string { return cmp.Or(m.Path, m.URL) }

// base is what the module's relative specifiers start from: its folder, or else its URL.
func (m *Module) base() string {
	if m.Path == "" {
		return m.URL
	}
	return m.Path[:max(strings.LastIndexByte(m.Path, '/'), 1)]
}

// resolver finds the target of one request.
type resolver struct {
	*Loader
	search *resolve.Search
}

func (l *Loader) resolver(files *resolve.View, require, typescript bool) resolver {
	search := &resolve.Search{View: files, Require: require, TypeScript: typescript, Conditions: l.options.Modules.Conditions}
	if require {
		search.GlobalDirs = l.globalDirs
	}
	return resolver{l, search}
}

// resolve finds specifier from base, which is a folder or a URL.
func (r resolver) resolve(base, specifier string) (*target, error) {
	if r.project.ConfPath != "" {
		referrer := base
		if filepath.IsAbs(base) {
			referrer = FileURL(asFolder(base))
		}
		if mapped, ok := r.project.MapSpecifier(specifier, referrer); ok {
			specifier = mapped
		}
		r.search.Consulted = append(r.search.Consulted, r.project.ConfPath)
	}
	if specifier == "" || strings.Contains(specifier, "\x00") {
		return nil, typeError("ERR_INVALID_MODULE_SPECIFIER", "Invalid module specifier %q", specifier)
	}
	switch scheme := schemeOf(specifier); scheme {
	case "":
	case "node", "avril":
		if !r.isBuiltin(specifier) {
			return nil, &Error{Name: "Error", Code: "ERR_UNKNOWN_BUILTIN_MODULE", Message: "No such built-in module: " + specifier}
		}
		return &target{url: specifier, builtin: true}, nil
	case "file":
		part, err := filePart(specifier)
		if err != nil {
			return nil, err
		}
		return r.relativeURL("/", part)
	case "data":
		mediaType, text, err := decodeData(specifier)
		return &target{url: specifier, mediaType: mediaType, extension: extensionFor(mediaType, ""), text: text}, err
	case "http", "https":
		return r.web("", specifier)
	case "jsr":
		return r.jsr(specifier)
	case "npm":
		return r.npm(base, specifier)
	default:
		return nil, &Error{Name: "Error", Code: "ERR_UNSUPPORTED_ESM_URL_SCHEME", Message: fmt.Sprintf(
			"Cannot load %q: the supported schemes are file, data, http, https, jsr, npm, node and avril", specifier)}
	}
	switch {
	case !resolve.IsPath(specifier):
		return r.bare(base, specifier)
	case isWeb(base):
		return r.web(base, specifier)
	case !filepath.IsAbs(base):
		return nil, typeError("ERR_UNSUPPORTED_RESOLVE_REQUEST", "Cannot resolve the relative specifier %q from a data: URL", specifier)
	case r.search.Require:
		return r.file(resolve.Join(base, specifier), "")
	}
	return r.relativeURL(base, specifier)
}

// relativeURL reads a specifier as a URL, and failing that as a path, which is what import(join(dir, name)) passes.
func (r resolver) relativeURL(dir, specifier string) (*target, error) {
	encoded, suffix := cutSuffix(specifier)
	path := resolve.Unescape(encoded)
	if path == specifier {
		return r.file(resolve.Join(dir, path), "")
	}
	t, err := r.file(resolve.Join(dir, path), suffix)
	if err == nil {
		return t, nil
	}
	if literal, err := r.file(resolve.Join(dir, specifier), ""); err == nil {
		return literal, nil
	}
	if query := strings.LastIndexByte(specifier, '?'); query >= 0 {
		if literal, err := r.file(resolve.Join(dir, specifier[:query]), specifier[query:]); err == nil {
			return literal, nil
		}
	}
	return nil, err
}

func (r resolver) file(path, suffix string) (*target, error) {
	found, err := r.search.Path(path)
	return r.found(found, suffix, path, err)
}

// found makes the target for a search's answer. subject is what was looked for.
func (r resolver) found(path, suffix, subject string, err error) (*target, error) {
	if errors.Is(err, resolve.ErrNotFound) {
		return nil, &missingError{subject, err}
	} else if err != nil {
		return nil, err
	}
	path = r.search.Real(path)
	extension := filepath.Ext(path)
	return &target{url: FileURL(path) + suffix, path: path, suffix: suffix, extension: extension}, nil
}

// nodeBuiltin returns the "node:" name of a builtin that may be named without that prefix.
func (l *Loader) nodeBuiltin(specifier string) (string, bool) {
	return "node:" + specifier, !needsPrefix(specifier) && l.isBuiltin("node:"+specifier)
}

// needsPrefix spots the builtins that came after npm had packages of their names.
func needsPrefix(name string) bool {
	return name == "test" || name == "test/reporters" || name == "sqlite" || name == "sea" || name == "ffi"
}

// NodeModules picks Node's modules out of the builtins, and sorts them under their shortest names.
func NodeModules(builtins iter.Seq[string]) (names []string) {
	for name := range builtins {
		if short, ok := strings.CutPrefix(name, "node:"); ok && needsPrefix(short) {
			names = append(names, name)
		} else if ok {
			names = append(names, short)
		}
	}
	slices.Sort(names)
	return names
}

func (r resolver) bare(base, specifier string) (*target, error) {
	if name, ok := r.nodeBuiltin(specifier); ok {
		return &target{url: name, builtin: true}, nil
	}
	if !filepath.IsAbs(base) {
		return nil, &Error{Name: "TypeError", Code: "ERR_MODULE_NOT_FOUND", Message: fmt.Sprintf(
			`Cannot resolve %q from %.100s: map it under "imports" or "deps" in avril.conf`, specifier, base)}
	}
	if !r.isInstalled(base) {
		// JavaScript runs whatever state a tsconfig.json is in, as it does under Node.
		if config, err := r.configFor(r.search, base); err == nil {
			if path, err := config.Resolve(r.search, specifier); !errors.Is(err, resolve.ErrNotFound) {
				return r.found(path, "", specifier, err)
			}
		}
	}
	if !strings.HasPrefix(specifier, "#") {
		return r.installed(base, specifier)
	}
	answer, scope, err := r.search.Imports(base, specifier)
	if err != nil || filepath.IsAbs(answer) {
		return r.found(answer, "", specifier, err)
	}
	if name, ok := r.nodeBuiltin(strings.TrimPrefix(answer, "node:")); ok {
		return &target{url: name, builtin: true}, nil
	}
	return r.installed(scope.Dir(), answer)
}

// installed finds a specifier in node_modules.
func (r resolver) installed(dir, specifier string) (*target, error) {
	suffix := ""
	if query := strings.IndexByte(specifier, '?'); query > 0 && !r.search.Require {
		specifier, suffix = specifier[:query], specifier[query:]
	}
	path, root, err := r.search.Package(dir, specifier)
	t, err := r.found(path, suffix, specifier, err)
	if err == nil {
		t.packageDir, t.alias = r.search.Real(root), "npm:"+specifier
	}
	return t, err
}

// npm resolves npm:name@range/subpath to whichever version the package manager installed.
func (r resolver) npm(base, specifier string) (*target, error) {
	parts, err := project.ParseSpecifier(specifier)
	if err != nil {
		return nil, typeError("ERR_INVALID_MODULE_SPECIFIER", "%v", err)
	}
	if !filepath.IsAbs(base) {
		base = r.options.Cwd
	}
	t, err := r.installed(base, parts.Name+parts.Subpath)
	if err == nil {
		t.alias = specifier
	}
	return t, err
}
