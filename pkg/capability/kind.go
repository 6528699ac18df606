package capability

import (
	"fmt"
	"strings"
)

// Kind is one sort of access to the world outside an isolate.
type Kind uint8

// The kinds, in the order that help and errors list them.
const (
	Read Kind = iota
	Write
	Net
	Env
	Run
	JSExec
	kindCount
)

var kindNames = [kindCount]string{"read", "write", "net", "env", "run", "js-exec"}

// String returns the kind as flags spell it.
func (k Kind) String() string { return kindNames[k] }

// ParseKind is the inverse of String.
func ParseKind(name string) (Kind, error) {
	for k, known := range kindNames {
		if name == known {
			return Kind(k), nil
		}
	}
	return 0, fmt.Errorf("unknown kind of access %q (the kinds are %s)", name, strings.Join(kindNames[:], ", "))
}
