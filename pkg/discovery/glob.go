package discovery

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// glob is a pattern relative to the folder where its walk starts.
type glob struct {
	pattern string
	// words are the pattern's segments and alternatives.
	words []string
}

// addGlob walks from the longest start of path that exists, so that brackets
// in the name of a real folder are not a pattern.
func (r *Result) addGlob(path, cwd string) (matched bool) {
	root := path
	for root != "/" {
		root = filepath.Dir(root)
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			break
		}
	}
	pattern := strings.TrimPrefix(path[len(root):], "/")
	if !strings.ContainsAny(pattern, "*?[{") || !doublestar.ValidatePattern(pattern) {
		return false
	}
	before := len(r.Files)
	r.walk(root, cwd, &glob{pattern, strings.FieldsFunc(pattern, func(c rune) bool { return strings.ContainsRune("/{,}", c) })})
	return len(r.Files) > before
}

// names says whether the pattern spells out a name that walks otherwise skip.
func (g *glob) names(name string) bool { return g != nil && slices.Contains(g.words, name) }

func (g *glob) matchesFile(dir, name string) bool {
	_, isScript := scriptStem(name)
	return isScript && (name[0] != '.' || g.names(name)) && doublestar.MatchUnvalidated(g.pattern, dir+name)
}

// matchesFolder says that a folder is to be walked for tests, as if a shell had expanded
// the glob. A pattern that also matches what is inside, such as `test/**`, goes on picking files.
func (g *glob) matchesFolder(path string) bool {
	return doublestar.MatchUnvalidated(g.pattern, path) && !doublestar.MatchUnvalidated(g.pattern, path+"/\x00")
}

// reaches says whether anything in dir is shallow enough to match.
func (g *glob) reaches(dir string) bool {
	return strings.Contains(g.pattern, "**") || strings.Count(dir, "/") <= strings.Count(g.pattern, "/")
}
