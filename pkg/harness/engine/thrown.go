package engine

import (
	"cmp"
	"fmt"
	"strings"

	"avril/pkg/report"
	"avril/pkg/stack"
)

// Thrown is a thrown value, taken apart by thrown.ts.
type Thrown struct {
	// Text is an error's stack, or else the whole description.
	Text, Name, Message string
	Causes, Members     []Thrown
}

func (t Thrown) String() string {
	text := t.Text
	// A stack keeps the message that the error had when it was made, and can be overwritten.
	if text == "" || !strings.Contains(text, t.Message) {
		text = strings.TrimSuffix(cmp.Or(t.Name, "Error")+": "+t.Message+"\n"+text, "\n")
	} else if rest, ok := strings.CutPrefix(text, "Error:"); ok && t.Name != "" {
		text = t.Name + ":" + rest
	}
	var out strings.Builder
	out.WriteString(text)
	for i, member := range t.Members {
		fmt.Fprintf(&out, "\n  [%d] %s", i, strings.ReplaceAll(member.String(), "\n", "\n  "))
	}
	for _, cause := range t.Causes {
		out.WriteString("\nCaused by: " + cause.String())
	}
	return out.String()
}

// NewFailure places detail at its first frame in the user's code.
func NewFailure(detail string) *report.Failure {
	at, _ := stack.First(detail)
	return &report.Failure{Detail: detail, Path: at.Path, Line: at.Line, Column: at.Column}
}

func (l *Ledger) explain(lead string, thrown Thrown) *report.Failure {
	detail := thrown.String()
	if lead != "" {
		detail = lead + "\n" + detail
	}
	if strings.Contains(detail, "Array buffer allocation failed") {
		detail += fmt.Sprintf("\nout of memory: buffers count toward the limit of %d MB (raise it with --max-heap)", l.MaxHeapMB)
	}
	return NewFailure(detail)
}
