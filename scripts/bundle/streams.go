package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const streamLibrary = "/readable-stream/lib/"

// streamEdit changes one file of readable-stream, which was cut from Node 18.
type streamEdit struct{ file, from, to string }

var streamEdits = []streamEdit{
	// Reading these globals would load them along with every stream.
	{"ours/util.js", "globalThis.AbortSignal || ", ""},
	{"ours/util.js", "globalThis.AbortController || ", ""},
	{"ours/util.js", "globalThis.Blob || ", ""},
	{"internal/streams/duplexify.js", "globalThis.AbortController || ", ""},
	{"internal/streams/duplexify.js", "globalThis.Blob || ", ""},
	{"internal/streams/operators.js", "globalThis.AbortController || ", ""},
	{"internal/streams/pipeline.js", "globalThis.AbortController || ", ""},

	// V8 10.9 has no Symbol.dispose, and our addAbortListener cannot know a private stand-in.
	{"ours/primordials.js", " || Symbol('Symbol.dispose')", ""},

	// Today, errors have a standard class and their own code, read() gives
	// one buffer at a time, and a callback's "no error" is null.
	{"ours/errors.js", "super(getMessage(code, message, args))", "return require('events').nodeError(Base, code, getMessage(code, message, args))"},
	{"internal/streams/readable.js", "state.flowing && state.length) return", "(state.flowing || !state.decoder) && state.length) return"},
	{"internal/streams/writable.js", "    cb()\n", "    cb(null)\n"},
	{"internal/streams/writable.js", "onfinishCallbacks[i]()", "onfinishCallbacks[i](null)"},
	{"internal/streams/readable.js", "'Buffer', 'Uint8Array']", "'Buffer', 'TypedArray', 'DataView']"},
	{"internal/streams/writable.js", "'Buffer', 'Uint8Array']", "'Buffer', 'TypedArray', 'DataView']"},
}

// adaptStreamLibrary applies the edits, and gives the library stream/library-host.ts in place of Node's modules.
func adaptStreamLibrary(b api.PluginBuild) {
	b.OnResolve(api.OnResolveOptions{Filter: `^(abort-controller|buffer|events|process/)$`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if !strings.Contains(args.Importer, streamLibrary) {
			return api.OnResolveResult{}, nil
		}
		return api.OnResolveResult{Path: "stream/library-host", Namespace: "node"}, nil
	})
	b.OnLoad(api.OnLoadOptions{Filter: streamLibrary, Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := os.ReadFile(args.Path)
		if err != nil {
			return api.OnLoadResult{}, err
		}
		code := string(source)
		for _, edit := range streamEdits {
			if !strings.HasSuffix(args.Path, streamLibrary+edit.file) {
				continue
			}
			if strings.Count(code, edit.from) != 1 {
				return api.OnLoadResult{}, fmt.Errorf("%s must hold %q exactly once; update streamEdits", args.Path, edit.from)
			}
			code = strings.Replace(code, edit.from, edit.to, 1)
		}
		return api.OnLoadResult{Contents: &code}, nil
	})
}
