// Package assert holds node:assert and avril:assert.
package assert

import (
	"bytes"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group's ops.
func Ops() []op.Op {
	return []op.Op{
		op.Sync("sameBytes", op.Pure(), func(_ *op.Host, a, b []byte) bool { return bytes.Equal(a, b) }),
		op.Sync("diffLines", op.Pure(), diffLines),
		op.Sync("failingCall", op.Needs(capability.Read), failingCall),
	}
}
