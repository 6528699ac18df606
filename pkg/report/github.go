package report

import (
	"fmt"
	"path/filepath"
	"strings"
)

// annotate prints the workflow commands that make GitHub Actions mark the failing lines.
func (r *Run) annotate(out *section) {
	message := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	escapeMessage := strings.NewReplacer(message...).Replace
	escapeProperty := strings.NewReplacer(append(message, ":", "%3A", ",", "%2C")...).Replace
	for _, f := range r.files {
		level := "error"
		if first := f.firstAttempt(); first != nil {
			f, level = first, "warning"
		}
		mark := func(title string, failure *Failure) {
			place := ""
			if path, exact := r.locate(f, failure); exact {
				place = fmt.Sprintf("file=%s,line=%d,col=%d,", escapeProperty(path), failure.Line, failure.Column)
			} else if path != "" {
				place = "file=" + escapeProperty(path) + ","
			}
			out.linef("::%s %stitle=%s::%s", level, place, escapeProperty(title), escapeMessage(stripColor(failure.Detail)))
		}
		for _, n := range f.failed {
			if n.isCause() && !f.OK() {
				mark(n.title(), n.failure)
			}
		}
		for i := range f.errors {
			mark(f.Name, &f.errors[i])
		}
	}
}

// locate gives the failure's own file, or else the test file, as the repository knows it.
func (r *Run) locate(f *File, failure *Failure) (path string, exact bool) {
	switch path = failure.Path; {
	case filepath.IsAbs(path):
		exact = failure.Line > 0
	case filepath.IsAbs(f.Name):
		path = f.Name
	case strings.HasPrefix(f.Name, "./"):
		path = filepath.Join(r.settings.Cwd, f.Name)
	default:
		return "", false
	}
	for _, base := range []string{r.settings.Workspace, r.settings.Cwd} {
		if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
			return relative, exact
		}
	}
	return path, exact
}

// defuse keeps GitHub Actions from obeying a line of an error message, which it would even when indented.
func (r *Run) defuse(line string) string {
	if r.settings.Workspace != "" && strings.HasPrefix(strings.TrimSpace(line), "::") {
		return "\u200b" + line
	}
	return line
}
