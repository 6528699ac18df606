// Package transform turns TypeScript and JSX into JavaScript with esbuild.
package transform

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"avril/pkg/loader/lexer"

	"github.com/evanw/esbuild/pkg/api"
)

// Version is part of every cache key. Raise it when the same input starts to give other output.
const Version = "esbuild 0.28.2, revision 2"

// Options holds all that shapes the output, besides the source.
type Options struct {
	// Extension is one that Needed accepts.
	Extension string
	// TSConfig is the JSON of a tsconfig.json without "extends", or empty.
	TSConfig string
	// CommonJSNames gives an ES module require, __dirname and __filename, which it would have after tsc.
	CommonJSNames bool
	// ImportAssertions says that the engine spells an import's "with" as "assert".
	ImportAssertions bool
}

// Result is JavaScript with the "mappings" field of its source map.
type Result struct{ Code, Mappings string }

// SyntaxError is the first error in a source. Line and Column start at 1, and Column counts UTF-16 units.
type SyntaxError struct {
	Message      string
	Line, Column int
}

func (e *SyntaxError) Error() string { return e.Message }

// IsTypeScript says whether files with this extension hold TypeScript.
func IsTypeScript(extension string) bool {
	return extension == ".ts" || extension == ".tsx" || extension == ".mts" || extension == ".cts"
}

// Needed says whether files with this extension must be transformed. JavaScript runs exactly as written.
func Needed(extension string) bool { return IsTypeScript(extension) || extension == ".jsx" }

// Transform compiles one module. It keeps the module's format, except that a .cts file becomes CommonJS.
func Transform(name, source string, o Options) (Result, error) {
	settings := api.TransformOptions{
		Loader:         api.LoaderTS,
		Sourcefile:     name,
		Platform:       api.PlatformNode,
		Charset:        api.CharsetUTF8,
		Sourcemap:      api.SourceMapExternal,
		SourcesContent: api.SourcesContentExclude,
		LogLevel:       api.LogLevelSilent,
		TsconfigRaw:    o.TSConfig,
		// Else a comment that calls a function pure could cost a test its call.
		IgnoreAnnotations: true,
		TreeShaking:       api.TreeShakingFalse,
		Supported:         map[string]bool{"decorators": false, "using": false},
	}
	switch o.Extension {
	case ".tsx":
		settings.Loader = api.LoaderTSX
	case ".jsx":
		settings.Loader = api.LoaderJSX
	case ".cts":
		settings.Format = api.FormatCommonJS
	}

	out, err := run(source, settings)
	if err == nil && o.CommonJSNames {
		if settings.Banner = commonJSNames(out.Code); settings.Banner != "" {
			out, err = run(source, settings)
		}
	}
	if err == nil && len(out.renamed) > 0 {
		if out.Code = restoreNames(out, o); namesFunction(out) {
			settings.KeepNames = true
			out, err = run(source, settings)
		}
	}
	if o.ImportAssertions {
		out.Code = lexer.RespellAttributes(out.Code, "with", "assert")
	} else {
		out.Code = lexer.RespellAttributes(out.Code, "assert", "with  ")
	}
	return out.Result, err
}

type output struct {
	Result
	// renamed lists the source's names that esbuild gave a number because they shadow another.
	renamed []string
}

func run(source string, settings api.TransformOptions) (output, error) {
	result := api.Transform(source, settings)
	if len(result.Errors) > 0 {
		return output{}, syntaxError(result.Errors[0])
	}
	out := output{Code: string(result.Code)}
	// Cutting the map by hand keeps only what is needed, at a fraction of a JSON decoder's cost.
	_, rest, _ := strings.Cut(string(result.Map), `"mappings": "`)
	out.Mappings, rest, _ = strings.Cut(rest, `"`)
	_, rest, _ = strings.Cut(rest, `"names": `)
	if names := rest[:strings.LastIndexByte(rest, ']')+1]; len(names) > len("[]") {
		if err := json.Unmarshal([]byte(names), &out.renamed); err != nil {
			return out, fmt.Errorf("esbuild's source map: %w", err)
		}
	}
	return out, nil
}

func syntaxError(message api.Message) *SyntaxError {
	e := &SyntaxError{Message: message.Text}
	if at := message.Location; at != nil && at.File != "<tsconfig.json>" {
		before := at.LineText[:min(at.Column, len(at.LineText))]
		e.Line, e.Column = at.Line, len(utf16.Encode([]rune(before)))+1
	} else if at != nil {
		e.Message += " (in tsconfig.json)"
	}
	return e
}

// commonJSNames returns declarations for the CommonJS names that an ES module uses and does not declare.
func commonJSNames(code string) (banner string) {
	if !strings.Contains(code, "require") && !strings.Contains(code, "__dirname") && !strings.Contains(code, "__filename") {
		return ""
	}
	for _, shim := range [...]struct{ name, declaration string }{
		{"require", `import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);`},
		{"__dirname", `const __dirname = import.meta.dirname;`},
		{"__filename", `const __filename = import.meta.filename;`},
	} {
		if lexer.IsModule(code) && lexer.Mentions(code, shim.name) && parses(shim.declaration+code) {
			banner += shim.declaration
		}
	}
	return banner
}

func parses(code string) bool {
	return len(api.Transform(code, api.TransformOptions{LogLevel: api.LogLevelSilent}).Errors) == 0
}
