// Package builtin lists the ops of everything that guests import.
package builtin

import (
	"avril/pkg/builtin/assert"
	"avril/pkg/builtin/buffer"
	"avril/pkg/builtin/child"
	"avril/pkg/builtin/console"
	"avril/pkg/builtin/core"
	"avril/pkg/builtin/crypto"
	"avril/pkg/builtin/fetch"
	"avril/pkg/builtin/fixture"
	"avril/pkg/builtin/fs"
	"avril/pkg/builtin/global"
	"avril/pkg/builtin/net"
	"avril/pkg/builtin/nodeutil"
	"avril/pkg/builtin/os"
	"avril/pkg/builtin/process"
	"avril/pkg/builtin/std"
	"avril/pkg/builtin/url"
	"avril/pkg/builtin/websocket"
	"avril/pkg/builtin/zlib"
	"avril/pkg/harness/engine"
	"avril/pkg/op"
)

// Groups maps the name in "ops:<name>" to the function that declares the group.
func Groups() map[string]func() []op.Op {
	return map[string]func() []op.Op{
		"assert":    assert.Ops,
		"buffer":    buffer.Ops,
		"child":     child.Ops,
		"console":   console.Ops,
		"core":      core.Ops,
		"crypto":    crypto.Ops,
		"engine":    engine.Ops,
		"fetch":     fetch.Ops,
		"fixture":   fixture.Ops,
		"fs":        fs.Ops,
		"global":    global.Ops,
		"modules":   core.ModuleOps,
		"net":       net.Ops,
		"os":        os.Ops,
		"process":   process.Ops,
		"std":       std.Ops,
		"url":       url.Ops,
		"util":      nodeutil.Ops,
		"websocket": websocket.Ops,
		"zlib":      zlib.Ops,
	}
}
