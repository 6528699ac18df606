package packages

import "sync"

// memo computes the result for each key once, however many goroutines ask.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.results.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}

func (m *memo[T]) forget(key string) { m.results.Delete(key) }
