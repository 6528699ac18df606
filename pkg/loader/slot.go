package loader

import (
	"sync"
	"sync/atomic"

	"avril/pkg/loader/resolve"
)

// slotKey names a module across its versions. data is Text, Bytes or, for the file's own format, Unknown.
type slotKey struct {
	url  string
	data Format
}

// slot holds the latest version of a module.
type slot struct {
	key    slotKey
	module atomic.Pointer[Module]
	// users counts the live sessions that have loaded it.
	users atomic.Int32
	// imported is false for a file that has only been an entry, which nobody will want again.
	imported atomic.Bool
	// lastUsed is Loader.released when its last user ended. Loader.mu guards it.
	lastUsed int

	// loading makes one goroutine do the work, and guards the rest.
	loading sync.Mutex
	text    string
	stamp   resolve.Stamp
}

func (l *Loader) slot(key slotKey) *slot {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.slots[key] == nil {
		l.slots[key] = &slot{key: key, lastUsed: l.released}
	}
	return l.slots[key]
}

// load returns the target's module, reading and transforming only what has changed.
func (l *Loader) load(search *resolve.Search, t *target, attribute string) (*Module, error) {
	if t.builtin {
		return l.builtin(t.url, "", ""), nil
	}
	s, err := l.settingsFor(search, t, attribute)
	if err != nil {
		return nil, err
	}
	key := slotKey{url: t.url}
	if s.format == Text || s.format == Bytes {
		key.data = s.format
	}
	slot := l.slot(key)
	slot.loading.Lock()
	defer slot.loading.Unlock()

	m, text, stamp := slot.module.Load(), t.text, resolve.Stamp{}
	if t.path != "" && !t.inline {
		if stamp = search.Stat(t.path).Stamp; slot.stamp.Proves(stamp) {
			text = slot.text
		} else if text, err = resolve.ReadFile(t.path); err != nil {
			return nil, err
		}
	}
	if m == nil || m.settings != s || text != slot.text {
		if m, err = l.newModule(t, text, s); err != nil {
			return nil, err
		}
		m.slot, slot.text = slot, text
		slot.module.Store(m)
	}
	slot.stamp = stamp
	return m, nil
}

// release ends a session's use of its modules, and drops those that are unlikely to be wanted again.
func (l *Loader) release(modules map[*Module]struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.released++
	for m := range modules {
		m.slot.lastUsed = l.released
		if m.slot.users.Add(-1) == 0 && !m.slot.imported.Load() {
			l.drop(m.slot)
		}
	}
	if l.released%idleSessions != 0 {
		return
	}
	// The epoch holds on to modules too, and to a little for every file.
	l.Invalidate()
	for _, s := range l.slots {
		if s.users.Load() == 0 && s.lastUsed <= l.released-idleSessions {
			l.drop(s)
		}
	}
}

func (l *Loader) drop(s *slot) {
	if l.slots[s.key] == s {
		delete(l.slots, s.key)
	}
	s.module.Load().retire()
}
