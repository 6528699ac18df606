// Package capability decides what a file may touch: the grants of the command
// line, a child set for each file, and pledge.
package capability

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"avril/pkg/options"
)

// Set is the authority of one run or one file. It is safe for concurrent use.
type Set struct {
	state atomic.Pointer[state]
}

// state is never changed once stored, so children share it and checks take no lock.
type state struct {
	// cwd shortens the paths in suggested flags.
	cwd         string
	allow, deny [kindCount]scope
	// pledges narrow allow: an access must be within every one of them.
	pledges [][kindCount]scope
	// whole marks the kinds that are held without exception.
	whole [kindCount]bool
}

// New builds the set that the permission flags describe. Relative paths start at cwd.
func New(a options.Authority, cwd string) (*Set, error) {
	if a.None && a.All {
		return nil, errors.New("-0 grants nothing and -A grants everything: pass only one of them")
	}
	st := &state{cwd: cwd}
	var err error
	if st.allow, err = parseFlags("allow", a.Allow, a.Pinned, cwd); err != nil {
		return nil, err
	}
	if st.deny, err = parseFlags("deny", a.Deny, a.Pinned, cwd); err != nil {
		return nil, err
	}
	everything := a.All || !a.None && len(a.Allow) == 0
	for k := range kindCount {
		st.allow[k].all = st.allow[k].all || everything
		st.whole[k] = st.allow[k].all && st.deny[k].empty()
	}
	s := new(Set)
	s.state.Store(st)
	return s, nil
}

// Pin checks the flags and records where their paths lead now, before any guest
// runs. Otherwise a test could replace a granted folder with a symlink, and a
// worker that starts later would grant the link's target.
func Pin(a options.Authority, cwd string) (options.Authority, error) {
	s, err := New(a, cwd)
	if err != nil {
		return a, err
	}
	st := s.state.Load()
	a.Pinned = map[string][]string{}
	for kind := range kindCount {
		for _, r := range slices.Concat(st.allow[kind].rules, st.deny[kind].rules) {
			a.Pinned[pinKey(kind, r)] = r.paths
		}
	}
	return a, nil
}

func pinKey(kind Kind, r rule) string { return kind.String() + "=" + r.typed }

func parseFlags(verb string, flags, pinned map[string][]string, cwd string) (scopes [kindCount]scope, err error) {
	for name, values := range flags {
		kind, err := ParseKind(name)
		if err != nil {
			return scopes, err
		}
		if scopes[kind], err = parseScope(kind, values, cwd); err != nil {
			return scopes, fmt.Errorf("%s: %w", flag(verb, kind, ""), err)
		}
		scopes[kind].all = len(values) == 0
		for i, r := range scopes[kind].rules {
			if paths, ok := pinned[pinKey(kind, r)]; ok {
				scopes[kind].rules[i].paths = paths
			}
		}
	}
	return scopes, nil
}

// Child returns a set that holds what s holds now. A pledge on either leaves the other alone.
func (s *Set) Child() *Set {
	child := new(Set)
	child.state.Store(s.state.Load())
	return child
}

// Pledge keeps the overlap of keep and what is held, for good. A kind with nil
// values keeps all that is held; an absent kind or an empty list keeps nothing.
// After an error the set is unchanged.
func (s *Set) Pledge(keep map[Kind][]string, cwd string) error {
	var pledge [kindCount]scope
	for kind, values := range keep {
		var err error
		if pledge[kind], err = parseScope(kind, values, cwd); err != nil {
			return fmt.Errorf("pledge %s: %w", kind, err)
		}
		pledge[kind].all = values == nil
	}
	for {
		old := s.state.Load()
		next := *old
		next.pledges = append(slices.Clip(old.pledges), pledge)
		for k := range kindCount {
			next.whole[k] = old.whole[k] && pledge[k].all
		}
		if s.state.CompareAndSwap(old, &next) {
			return nil
		}
	}
}

// Unrestricted reports that no check of this kind can fail, so a caller may skip them.
func (s *Set) Unrestricted(kind Kind) bool { return s.state.Load().unrestricted(kind) }

func (st *state) unrestricted(kind Kind) bool {
	switch kind {
	case Read, Write:
		return st.whole[kind] && st.mayOpenProcess(kind)
	case JSExec:
		return st.whole[kind] && st.deny[Read].empty() && st.deny[Net].empty()
	default:
		return st.whole[kind]
	}
}

// request is one access to judge.
type request struct {
	kind     Kind
	resource string
	// value, given to the kind's --allow flag, grants the access.
	value string
	// covers says that a rule reaches the resource.
	covers func(rule) bool
	// touches replaces covers for denials, which reach further, when it is set.
	touches func(rule) bool
	// implicit stands in for an --allow flag. Denials and pledges still bind.
	implicit bool
}

func (st *state) judge(r request) error {
	if r.touches == nil {
		r.touches = r.covers
	}
	if typed, ok := st.deny[r.kind].find(r.touches); ok {
		return &Denied{r.kind, r.resource, refusedBy(r.kind, typed)}
	}
	for i := range st.pledges {
		if _, ok := st.pledges[i][r.kind].find(r.covers); !ok {
			return &Denied{r.kind, r.resource, pledgedAway}
		}
	}
	if _, ok := st.allow[r.kind].find(r.covers); !ok && !r.implicit {
		return &Denied{r.kind, r.resource, grantWith(r.kind, r.value)}
	}
	return nil
}
