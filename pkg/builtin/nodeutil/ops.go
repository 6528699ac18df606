// Package nodeutil holds the ops behind node:util and node:punycode.
package nodeutil

import (
	"strings"
	"syscall"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/net/idna"

	"avril/pkg/envfile"
	"avril/pkg/op"
)

// Ops lists the ops of "ops:util".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("errorTexts", op.Pure(), errorTexts),
		op.Sync("envPairs", op.Pure(), envPairs),
		op.Sync("diffItems", op.Pure(), diffItems),
		op.Sync("punycodeEncode", op.Pure(), punycodeEncode),
		op.Sync("punycodeDecode", op.Pure(), punycodeDecode),
	}
}

// ErrorText describes a system error, whose Errno is negative as in Node.
type ErrorText struct {
	Errno         int
	Name, Message string
}

func errorTexts(*op.Host) (all []ErrorText) {
	for errno := range syscall.Errno(256) {
		if e := op.Exception(errno); e.Code != "" {
			all = append(all, ErrorText{-int(errno), e.Code, strings.TrimPrefix(e.Message, e.Code+": ")})
		}
	}
	return all
}

func envPairs(_ *op.Host, text string) (map[string]string, error) {
	pairs := map[string]string{}
	return pairs, envfile.Parse(text, func(name, value string) { pairs[name] = value })
}

// Step is one item of a diff. Side is 1 if only the first list has it, -1 if only the second, else 0.
type Step struct {
	Side int
	Item string
}

func diffItems(_ *op.Host, first, second []string) (steps []Step) {
	add := func(side int, items []string) {
		for _, item := range items {
			steps = append(steps, Step{side, item})
		}
	}
	done := 0
	for _, change := range lcs.DiffLines(first, second) {
		add(0, first[done:change.Start])
		add(1, first[change.Start:change.End])
		add(-1, second[change.ReplStart:change.ReplEnd])
		done = change.End
	}
	add(0, first[done:])
	return steps
}

const punycodePrefix = "xn--"

func punycodeEncode(_ *op.Host, label string) (string, error) {
	encoded, err := idna.Punycode.ToASCII(label)
	return strings.TrimPrefix(encoded, punycodePrefix), err
}

func punycodeDecode(_ *op.Host, label string) (string, error) {
	decoded, err := idna.Punycode.ToUnicode(punycodePrefix + label)
	if err != nil {
		return "", &op.Error{Name: "RangeError", Message: "Invalid input"}
	}
	return decoded, nil
}
