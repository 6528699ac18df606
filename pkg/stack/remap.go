package stack

import (
	"os"
	"strconv"
	"strings"
)

// ownScheme starts the name of every script that is avril's own.
const ownScheme = "avril:"

// Remap rewrites V8's frames to source positions. It drops avril's own frames, the compiler's helpers,
// and the native functions that those called. Lines that are not frames stay as they are.
// find returns a script's map, which may be nil, and whether there is such a script.
func Remap(frames string, find func(scriptName string) (m *Map, known bool)) string {
	var found *Map
	known := func(script string) (ok bool) {
		if !strings.HasPrefix(script, ownScheme) {
			found, ok = find(script)
		}
		return ok
	}

	out := make([]byte, 0, len(frames)+1)
	// settled is where the native frames begin whose caller is still to come.
	settled, hidden := 0, false
	for text := range strings.SplitSeq(frames, "\n") {
		found = nil
		f, isFrame := parseFrame(text, known)
		if f.native {
			out = append(append(out, text...), '\n')
			continue
		}
		if !isFrame && hidden {
			out = out[:settled]
		}
		if f.Path != "" && found == nil {
			known(f.Path)
		}
		p, mapped := found.Lookup(f.Line, f.Column)
		hidden = strings.HasPrefix(f.Path, ownScheme) || !mapped && found != nil && found.complete
		switch {
		case hidden:
			out = out[:settled]
		case mapped:
			out = append(append(out, f.before...), p.Path...)
			out = strconv.AppendInt(append(out, ':'), int64(p.Line), 10)
			out = strconv.AppendInt(append(out, ':'), int64(p.Column), 10)
			out = append(append(out, f.after...), '\n')
		default:
			out = append(append(out, text...), '\n')
		}
		settled = len(out)
	}
	if hidden {
		out = out[:settled]
	}
	return string(out[:max(len(out)-1, 0)])
}

// First returns the failing place in a failure's text: the first frame in a local file,
// preferring one outside node_modules.
func First(detail string) (Position, bool) {
	var first Position
	for text := range strings.SplitSeq(detail, "\n") {
		// Inspected errors open their properties on the last frame's line.
		f, _ := parseFrame(strings.TrimSuffix(text, " {"), nil)
		if !strings.HasPrefix(f.Path, "/") {
			continue
		}
		if !strings.Contains(f.Path, "/node_modules/") {
			first = f.Position
			break
		}
		if first.Path == "" {
			first = f.Position
		}
	}
	first.Path = withoutQuery(first.Path)
	return first, first.Path != ""
}

// withoutQuery removes the ?query or #hash that a file was imported with. Only the disk can tell it from a file name.
func withoutQuery(script string) string {
	for path := script; ; {
		cut := strings.LastIndexAny(path, "?#")
		if cut < 0 && path == script {
			return script
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
		if cut < 0 {
			return script
		}
		path = path[:cut]
	}
}
