package stack

import (
	"strconv"
	"strings"
)

// frame is one "    at …" line. If it names a place, the line is before + script:line:column + after.
type frame struct {
	before, after string
	Position
	// native marks V8's own functions, such as Array.map.
	native bool
}

// parseFrame splits a line of a stack. Both function names and paths may hold " (", so known,
// which may be nil, says which reading names a real script.
func parseFrame(text string, known func(script string) bool) (frame, bool) {
	body := strings.TrimLeft(text, " \t")
	if len(body) == len(text) || !strings.HasPrefix(body, "at ") {
		return frame{}, false
	}
	start, end := len(text)-len(body)+len("at "), len(text)
	body = text[start:]
	if body == "<anonymous>" || strings.HasSuffix(body, " (<anonymous>)") || strings.HasSuffix(body, " (native)") ||
		strings.HasPrefix(body, "async Promise.") && strings.Contains(body, " (index ") {
		return frame{native: true}, true
	}

	// Code from eval is placed by its origin: "at eval (eval at f (script:1:2), <anonymous>:3:4)".
	if origin := strings.LastIndex(body, "eval at "); origin >= 0 && strings.Contains(body, "), <anonymous>:") {
		start += origin
		end = len(strings.TrimRight(text[:strings.LastIndex(text, "), <anonymous>:")], ")"))
	} else if strings.HasSuffix(text, ")") {
		end--
	}
	if end < start {
		return frame{}, true
	}
	rest, column, ok := cutNumber(text[start:end])
	if !ok {
		return frame{}, true
	}
	rest, line, ok := cutNumber(rest)
	if !ok {
		return frame{}, true
	}
	script := strings.TrimPrefix(rest, "async ")
	if end < len(text) {
		script = scriptInParentheses(rest, known)
	}
	return frame{
		before:   text[:start+len(rest)-len(script)],
		after:    text[end:],
		Position: Position{script, line, column},
	}, true
}

// scriptInParentheses picks the script out of "function (script".
func scriptInParentheses(text string, known func(string) bool) string {
	var first, likely string
	for {
		_, rest, found := strings.Cut(text, " (")
		if !found {
			break
		}
		if known != nil && known(rest) {
			return rest
		}
		if first == "" {
			first = rest
		}
		if likely == "" && isLocation(rest) {
			likely = rest
		}
		text = rest
	}
	if likely != "" {
		return likely
	}
	return first
}

func isLocation(text string) bool {
	for _, prefix := range [...]string{"/", ownScheme, "file:", "http:", "https:", "data:"} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// cutNumber takes ":123" off the end of text.
func cutNumber(text string) (string, int, bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 {
		return text, 0, false
	}
	n, err := strconv.ParseUint(text[colon+1:], 10, 31)
	return text[:colon], int(n), err == nil
}
