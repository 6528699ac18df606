package capability

import (
	"fmt"
	"strings"
)

// Denied is a refused access. Guests see it as an error named PermissionDenied.
type Denied struct {
	Kind Kind
	// Resource is the path, host, variable, program or URL that was asked for.
	Resource string
	// Remedy names the flag that would grant the access, or says why none would.
	Remedy string
}

func (d *Denied) Error() string {
	return fmt.Sprintf("%s access to %q (%s)", d.Kind, d.Resource, d.Remedy)
}

const pledgedAway = "given up by pledge()"

func refusedBy(kind Kind, value string) string { return "refused by " + flag("deny", kind, value) }

func grantWith(kind Kind, value string) string { return "grant it with " + flag("allow", kind, value) }

// flag spells a flag so that it can be pasted into a shell.
func flag(verb string, kind Kind, value string) string {
	name := "--" + verb + "-" + kind.String()
	if value == "" {
		return name
	}
	if strings.ContainsAny(value, " \t\n\"'`$&|;<>()[]{}*?!#\\") {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return name + "=" + value
}
