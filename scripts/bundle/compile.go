package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// moduleScheme marks, in esbuild's output, an import of another builtin module.
const moduleScheme = "builtin:"

func build(options api.BuildOptions) (api.BuildResult, error) {
	options.Bundle = true
	options.Format = api.FormatESModule
	options.Target = api.ES2022 // V8 10.9 must parse it
	options.Platform = api.PlatformNeutral
	options.MainFields = []string{"main"}
	options.MinifySyntax = true
	options.LegalComments = api.LegalCommentsNone // the notices ship beside the binary
	options.TsconfigRaw = "{}"
	options.External = []string{"natives", "ops:*"}
	options.NodePaths = []string{"third_party/node_modules"}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return result, errors.New("\n" + strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	return result, nil
}

// compile gives the body of the module's function, of ($require, $native, $call).
func compile(file string, modules []string, public *published, ops *opTable) (string, error) {
	root, err := os.Getwd()
	if err != nil {
		return "", err
	}
	result, err := build(api.BuildOptions{
		EntryPoints: []string{"./" + file},
		Plugins: []api.Plugin{{Name: "builtins", Setup: func(b api.PluginBuild) {
			b.OnResolve(api.OnResolveOptions{Filter: `^\.|^builtin:`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
				if strings.HasPrefix(args.Path, moduleScheme) {
					return api.OnResolveResult{Path: args.Path, External: true}, nil
				}
				target, err := filepath.Rel(root, filepath.Join(args.ResolveDir, args.Path))
				if err != nil || target == file || !slices.Contains(modules, target) {
					return api.OnResolveResult{}, err
				}
				return api.OnResolveResult{Path: moduleScheme + moduleName(target), External: true}, nil
			})
			adaptStreamLibrary(b)
			redirectNodeModules(b, public)
		}}},
	})
	if err != nil {
		return "", err
	}
	body, err := toFunctionBody(string(result.OutputFiles[0].Contents), ops, moduleName(file))
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	// The rewrite is textual, and a builtin is otherwise not parsed until a guest needs it.
	if problems := api.Transform("(function () {"+body+"\n})", api.TransformOptions{}).Errors; len(problems) > 0 {
		return "", fmt.Errorf("%s: the rewrite broke %q: %s", file, problems[0].Location.LineText, problems[0].Text)
	}
	return body, nil
}

// redirectNodeModules gives npm libraries, and require("node:..."), our `buffer`, `events` and so on.
func redirectNodeModules(b api.PluginBuild, public *published) {
	b.OnResolve(api.OnResolveOptions{Filter: `^[a-z]`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		file, ours := public.Modules["node:"+strings.Trim(strings.TrimPrefix(args.Path, "node:"), "/")]
		if !ours {
			return api.OnResolveResult{}, nil
		}
		return api.OnResolveResult{Path: moduleName(file), Namespace: "node"}, nil
	})
	b.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "node"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		contents := fmt.Sprintf("module.exports = require(%q).default", moduleScheme+args.Path)
		return api.OnLoadResult{Contents: &contents}, nil
	})
}
