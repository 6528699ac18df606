package op

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Env is one file's environment. It makes no capability checks.
type Env struct {
	mu      sync.Mutex
	sources [][]string
	values  map[string]string
}

// NewEnv takes lists of NAME=value pairs; later ones win. They are read on first use.
func NewEnv(sources ...[]string) *Env { return &Env{sources: sources} }

// lock returns the variables with e.mu held.
func (e *Env) lock() map[string]string {
	e.mu.Lock()
	if e.values == nil {
		e.values = map[string]string{}
		for _, pair := range slices.Concat(e.sources...) {
			name, value, _ := strings.Cut(pair, "=")
			e.values[name] = value
		}
	}
	return e.values
}

// Get looks a variable up.
func (e *Env) Get(name string) (string, bool) {
	defer e.mu.Unlock()
	value, ok := e.lock()[name]
	return value, ok
}

// Set changes a variable for this file and the children that it starts.
func (e *Env) Set(name, value string) {
	defer e.mu.Unlock()
	e.lock()[name] = value
}

// Delete removes a variable.
func (e *Env) Delete(name string) {
	defer e.mu.Unlock()
	delete(e.lock(), name)
}

// All is a copy of the variables.
func (e *Env) All() map[string]string {
	defer e.mu.Unlock()
	return maps.Clone(e.lock())
}

// Inherited reports whether the file began with this value, so that it is the user's choice and not the guest's.
func (e *Env) Inherited(name, value string) bool {
	return slices.ContainsFunc(e.sources, func(pairs []string) bool { return slices.Contains(pairs, name+"="+value) })
}

// Pairs is the variables as NAME=value, in no order.
func (e *Env) Pairs() []string {
	defer e.mu.Unlock()
	var pairs []string
	for name, value := range e.lock() {
		pairs = append(pairs, name+"="+value)
	}
	return pairs
}
