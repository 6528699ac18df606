package report

import (
	"encoding/binary"
	"fmt"
)

// The streams, by their descriptors.
const (
	stdout byte = 1
	stderr byte = 2
)

const (
	chunkSize = 64 << 10
	// recordHeader is a stream and a length. A chunk is a row of such records.
	recordHeader = 5
)

// section is a stretch of output that prints whole, after every section opened before it.
type section struct {
	console *Console
	chunks  []chunk
	tail    []byte
	// record is where tail's last record starts.
	record int
	// midLine says that the last byte for stdout was not a newline.
	midLine bool
	closed  bool
}

func write[T string | []byte](s *section, stream byte, text T) {
	if len(text) == 0 {
		return
	}
	if s.console.merged {
		stream = stdout
	}
	if stream == stdout {
		s.midLine = text[len(text)-1] != '\n'
	}
	if len(s.tail) == 0 || s.tail[s.record] != stream {
		s.record = len(s.tail)
		s.tail = append(s.tail, stream, 0, 0, 0, 0)
	}
	s.tail = append(s.tail, text...)
	binary.LittleEndian.PutUint32(s.tail[s.record+1:], uint32(len(s.tail)-s.record-recordHeader))
	if len(s.tail) >= chunkSize {
		s.seal()
	}
}

// linef prints one line on stdout.
func (s *section) linef(format string, args ...any) {
	write(s, stdout, fmt.Sprintf(format+"\n", args...))
}

func (s *section) seal() {
	if len(s.tail) > 0 {
		s.chunks = append(s.chunks, s.console.spool.put(s.tail))
		s.tail = nil
	}
}

func (s *section) close() {
	s.seal()
	s.closed = true
}

// firstRecord splits a chunk's data.
func firstRecord(data []byte) (stream byte, text, rest []byte) {
	end := recordHeader + int(binary.LittleEndian.Uint32(data[1:]))
	return data[0], data[recordHeader:end], data[end:]
}
