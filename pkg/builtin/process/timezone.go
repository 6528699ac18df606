package process

import (
	"os"
	"sync"

	"avril/pkg/op"
)

// savedZone puts TZ back when the file ends. V8 has one default time zone for a process, but files run in turn.
type savedZone struct {
	once    sync.Once
	restore func() error
}

func (s *savedZone) Close() error { return s.restore() }

// applyZone makes Date and Intl follow the file's TZ, which nil unsets.
func applyZone(h *op.Host, zone *string) error {
	saved := op.State[savedZone](h)
	saved.once.Do(func() {
		var original *string
		if value, ok := os.LookupEnv("TZ"); ok {
			original = &value
		}
		saved.restore = func() error { return setZone(h, original) }
	})
	return setZone(h, zone)
}

func setZone(h *op.Host, zone *string) error {
	defer h.RedetectTimeZone()
	if zone == nil {
		return os.Unsetenv("TZ")
	}
	return os.Setenv("TZ", *zone)
}
