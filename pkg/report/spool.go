package report

import (
	"os"
	"sync"
)

// spoolMemory is how much unprinted output is held in memory; the rest waits on disk.
const spoolMemory = 8 << 20

// chunk is output that waits to be printed: in data, or else in the spool's file.
type chunk struct {
	data   []byte
	offset int64
	size   int
}

// spool holds output for a slow reader, or behind a slower file. Making the
// worker wait instead would time its tests out.
type spool struct {
	mu       sync.Mutex
	inMemory int
	file     *os.File
	end      int64
	onDisk   int
}

// put takes ownership of data. Without a usable temporary folder it stays in memory.
func (s *spool) put(data []byte) chunk {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inMemory > spoolMemory && s.open() {
		if _, err := s.file.WriteAt(data, s.end); err == nil {
			c := chunk{offset: s.end, size: len(data)}
			s.end += int64(len(data))
			s.onDisk++
			return c
		}
	}
	s.inMemory += len(data)
	return chunk{data: data}
}

func (s *spool) open() bool {
	if s.file == nil {
		file, err := os.CreateTemp("", "avril-output-")
		if err != nil {
			return false
		}
		_ = os.Remove(file.Name())
		s.file = file
	}
	return true
}

// take gives a chunk's bytes back, once.
func (s *spool) take(c chunk) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.data != nil {
		s.inMemory -= len(c.data)
		return c.data, nil
	}
	data := make([]byte, c.size)
	_, err := s.file.ReadAt(data, c.offset)
	if s.onDisk--; s.onDisk == 0 {
		s.end = 0
	}
	return data, err
}
