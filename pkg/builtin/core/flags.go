package core

import (
	"avril/pkg/capability"
	"avril/pkg/op"
)

func everyKind() []capability.Kind {
	return []capability.Kind{capability.Read, capability.Write, capability.Net, capability.Env, capability.Run, capability.JSExec}
}

// changeFlags is for a file that nothing confines, since flags such as --allow-natives-syntax give up memory safety.
func changeFlags(h *op.Host, flags string) error {
	for _, kind := range everyKind() {
		if !h.Caps.Unrestricted(kind) {
			const message = "changing V8's flags needs all access (grant it with -A, and no --deny flag or pledge)"
			return &op.Error{Name: "PermissionDenied", Code: "ERR_ACCESS_DENIED", Message: message}
		}
	}
	op.State[Modules](h).ChangeFlags(flags)
	return nil
}
