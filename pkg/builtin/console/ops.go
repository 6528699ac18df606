// Package console holds the op behind the console global's colours.
package console

import "avril/pkg/op"

// Ops lists the ops of "ops:console".
func Ops() []op.Op {
	return []op.Op{op.Sync("wantsColor", op.Pure(), func(h *op.Host) bool { return h.Color })}
}
