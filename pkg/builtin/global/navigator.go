// Package global holds the op behind the navigator global.
package global

import (
	"runtime"

	"avril/pkg/op"
)

// Ops lists the group "global".
func Ops() []op.Op {
	return []op.Op{op.Sync("machine", op.Pure(), machine)}
}

// Machine is what navigator tells of the computer.
type Machine struct {
	Cores    int
	Platform string
}

func machine(h *op.Host) Machine {
	platform := "Linux x86_64"
	if runtime.GOOS == "darwin" {
		platform = "MacIntel" // browsers say so on any Mac
	} else if runtime.GOARCH == "arm64" {
		platform = "Linux aarch64"
	}
	return Machine{h.CPUs, platform}
}
