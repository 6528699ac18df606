package builtin

import "testing"

func TestEveryOpDeclaresItsAuthority(t *testing.T) {
	for group, declare := range Groups() {
		seen := map[string]bool{}
		for _, o := range declare() {
			if !o.Authority.Declared() {
				t.Errorf("%s.%s declares no authority: give it op.Pure, op.Held or op.Needs", group, o.Name)
			}
			if seen[o.Name] {
				t.Errorf("%s.%s is declared twice", group, o.Name)
			}
			seen[o.Name] = true
		}
	}
}
