package loader

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"avril/pkg/loader/resolve"
	"avril/pkg/loader/transform"
	"avril/pkg/loader/tsconfig"
)

// isCode says whether an extension is one of the eight that hold JavaScript or TypeScript.
func isCode(extension string) bool {
	return extension == ".js" || extension == ".mjs" || extension == ".cjs" || transform.Needed(extension)
}

// wantsData says whether the request is for a file's content rather than for code or JSON.
func (r Request) wantsData() bool { return r.Type == "text" || r.Type == "bytes" }

// checkKind refuses a file that cannot be loaded in the way that was asked.
func checkKind(t *target, r Request) error {
	switch {
	case r.Type != "" && r.Type != "json" && !r.wantsData():
		return typeError("ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
			`Import attribute type %q is not supported: use "json", "text" or "bytes"`, r.Type)
	case r.Type == "json" && t.extension != ".json", r.Type != "" && t.builtin:
		return typeError("ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", "Module %q is not of type %q", t.place(), r.Type)
	case r.Type != "" || t.builtin || isCode(t.extension) || t.extension == ".json":
		return nil
	case t.extension == ".node":
		return &Error{Name: "Error", Code: "ERR_DLOPEN_DISABLED",
			Message: fmt.Sprintf("Native addons are not supported by avril: cannot load %s", t.place())}
	case t.path == "":
		return typeError("ERR_UNKNOWN_MODULE_FORMAT",
			"Cannot load %s: its content type %q is not JavaScript, TypeScript or JSON", t.place(), t.mediaType)
	case r.Mode == Require || t.extension == "":
		return nil
	}
	return typeError("ERR_UNKNOWN_FILE_EXTENSION",
		`Unknown file extension %q for %s (to get its content, import it with { type: "text" } or { type: "bytes" })`,
		t.extension, t.path)
}

// checkJSON finds a fault while the importer is still known, and with its line, which V8 would give neither of.
func (m *Module) checkJSON() error {
	// Beyond this a second pass over the text costs too much for a better message.
	const worthChecking = 4 << 20
	if len(m.Code) > worthChecking || json.Valid(bytesOf(m.Code)) {
		return nil
	}
	fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(bytesOf(m.Code), new(json.RawMessage)))
	if !ok || strings.Contains(fault.Error(), "max depth") {
		return nil
	}
	before := m.Code[:max(fault.Offset-1, 0)]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{
		Name: "SyntaxError", Message: "Invalid JSON: " + fault.Error(),
		Path: m.place(), Line: strings.Count(before, "\n") + 1, Column: len(utf16.Encode([]rune(line))) + 1,
	}
}

// settingsFor works out a module's format and compiler options from its name and the configuration around it.
func (l *Loader) settingsFor(search *resolve.Search, t *target, attribute string) (s settings, err error) {
	packageType := ""
	switch {
	case attribute == "text":
		return settings{format: Text}, nil
	case attribute == "bytes":
		return settings{format: Bytes}, nil
	case t.extension == ".json":
		return settings{format: JSON}, nil
	case t.extension == ".cjs" || t.extension == ".cts":
		s.format = CommonJS
	case t.extension == ".mjs" || t.extension == ".mts" || t.path == "":
		s.format = ESM
	case isCode(t.extension) || t.extension == "":
		scope, err := search.Scope(filepath.Dir(t.path))
		if err != nil {
			return s, err
		}
		if scope != nil {
			packageType = scope.Type
		}
	}
	if packageType == "module" {
		s.format = ESM
	}
	if !transform.Needed(t.extension) {
		if packageType == "commonjs" {
			s.format = CommonJS
		}
		return s, nil
	}
	// TypeScript in a CommonJS package is mostly written with import and export, so there too its syntax decides.
	s.Options = transform.Options{
		Extension: t.extension, CommonJSNames: packageType == "commonjs", ImportAssertions: l.importAssertions,
	}
	if t.path == "" {
		return s, nil
	}
	config, err := l.configFor(search, filepath.Dir(t.path))
	if err == nil {
		s.TSConfig = config.Transform
	}
	return s, err
}

// configFor returns the TypeScript configuration of the files in dir.
func (l *Loader) configFor(search *resolve.Search, dir string) (*tsconfig.Config, error) {
	config, err := tsconfig.Nearest(search, dir)
	if config == nil && l.isInstalled(dir) {
		config = &tsconfig.Config{}
	}
	return cmp.Or(config, l.confOptions), err
}

// isInstalled tells a dependency's folder from the project's own, even if the project lies in a node_modules.
func (l *Loader) isInstalled(dir string) bool {
	return strings.Contains(strings.TrimPrefix(dir, l.project.Root)+"/", "/node_modules/")
}
