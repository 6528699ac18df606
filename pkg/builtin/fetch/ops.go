// Package fetch sends single HTTP requests for the fetch global. The guest follows
// redirects by asking again, so every hop passes the capability check.
package fetch

import (
	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group "fetch".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("open", op.Needs(capability.Net, capability.Read), open),
		op.Async("writeBody", op.Held(), writeBody),
		op.Sync("endBody", op.Held(), endBody),
		op.Async("head", op.Held(), head),
		op.Async("read", op.Held(), read),
		op.Sync("close", op.Held(), (*op.Host).Release),
	}
}
