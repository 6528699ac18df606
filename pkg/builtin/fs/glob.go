package fs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// judgedTree is a folder as doublestar walks it. It keeps the first denial, since the walk passes over errors.
type judgedTree struct {
	h      *op.Host
	root   string
	denied error
}

func (t *judgedTree) note(err error) error {
	if _, denied := errors.AsType[*capability.Denied](err); denied && t.denied == nil {
		t.denied = err
	}
	return err
}

func (t *judgedTree) Open(name string) (fs.File, error) {
	file, err := t.h.Caps.OpenFile(t.root+"/"+name, os.O_RDONLY, 0)
	return file, t.note(err)
}

func (t *judgedTree) Stat(name string) (fs.FileInfo, error) {
	resolved, err := judge(t.h, capability.Read, t.root+"/"+name, true)
	if t.note(err) != nil {
		return nil, err
	}
	return os.Stat(resolved)
}

// glob lists the matches of a pattern, which are relative to dir unless the pattern is absolute.
func glob(h *op.Host, dir, pattern string) ([]string, error) {
	base, rest := doublestar.SplitPattern(path.Clean(pattern))
	tree := &judgedTree{h: h, root: base}
	if !path.IsAbs(base) {
		tree.root = h.Abs(dir) + "/" + base
	}
	if strings.HasSuffix(pattern, "/") {
		rest += "/"
	}
	matches, err := doublestar.Glob(tree, rest, doublestar.WithNoHidden(), doublestar.WithNoFollow())
	for i, match := range matches {
		matches[i] = path.Join(base, match)
	}
	return matches, errors.Join(tree.denied, err)
}

func globMatches(_ *op.Host, pattern, name string) (bool, error) {
	return doublestar.Match(path.Clean(pattern), name)
}
