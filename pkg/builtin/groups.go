// Package builtin lists the ops of everything that guests import.
package builtin

import (
	"avril/pkg/builtin/core"
	"avril/pkg/harness/engine"
	"avril/pkg/op"
)

// Groups maps the name in "ops:<name>" to the function that declares the group.
func Groups() map[string]func() []op.Op {
	return map[string]func() []op.Op{
		"core":    core.Ops,
		"engine":  engine.Ops,
		"modules": core.ModuleOps,
	}
}
