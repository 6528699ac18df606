package discovery

import (
	"path/filepath"
	"strings"
	"unicode"
)

// scriptStem returns a file name without its extension, if the file holds code that can run.
func scriptStem(name string) (stem string, isScript bool) {
	ext := filepath.Ext(name)
	stem = name[:len(name)-len(ext)]
	switch ext {
	case ".js", ".mjs", ".cjs", ".jsx", ".tsx":
		return stem, true
	case ".ts", ".mts", ".cts":
		return stem, !strings.HasSuffix(stem, ".d")
	}
	return "", false
}

// IsTestName says whether a walk picks a file of this name.
func IsTestName(name string) bool {
	stem, isScript := scriptStem(name)
	return isScript && name[0] != '.' &&
		(stem == "test" || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, ".test"))
}

// IsSkipped says whether a walk passes over a folder of this name.
func IsSkipped(name string) bool {
	switch name {
	case "node_modules", "vendor", "target", "__pycache__":
		return true
	}
	return strings.HasPrefix(name, ".")
}

// nodeWouldRun says whether `node --test` picks a file that IsTestName does not.
func nodeWouldRun(name string, inTestFolder bool) bool {
	stem, isScript := scriptStem(name)
	return isScript && name[0] != '.' &&
		(inTestFolder || strings.HasSuffix(stem, "-test") || strings.HasPrefix(stem, "test-"))
}

// IsURL says whether an argument names a remote module.
func IsURL(arg string) bool {
	scheme, _, found := strings.Cut(arg, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// Display returns a path as reports print it: from "./" when it is below cwd.
func Display(path, cwd string) string {
	if relative, below := strings.CutPrefix(path, strings.TrimSuffix(cwd, "/")+"/"); below {
		return "./" + relative
	}
	return path
}

// ArtifactName makes one safe file name of a test file's displayed name.
func ArtifactName(display string) string {
	// This leaves room for a number and an extension under the usual limit of 255 bytes.
	const maxLength = 200
	// Artifact stores refuse many characters that file systems allow.
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, strings.TrimLeft(display, "./"))
	return strings.ToValidUTF8(name[max(0, len(name)-maxLength):], "")
}
