// Package std holds the one op that avril:std does not share with Node's modules.
package std

import (
	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group.
func Ops() []op.Op {
	return []op.Op{op.Sync("pledge", op.Held(), pledge)}
}

// pledge takes nil for a kind that is kept whole.
func pledge(h *op.Host, named map[string][]string) error {
	keep := map[capability.Kind][]string{}
	for name, values := range named {
		kind, err := capability.ParseKind(name)
		if err != nil {
			return &op.Error{Name: "TypeError", Message: "pledge: " + err.Error()}
		}
		keep[kind] = values
	}
	return h.Caps.Pledge(keep, h.Cwd())
}
