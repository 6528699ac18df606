// Package zlib holds the compression ops behind node:zlib and the web's compression streams.
package zlib

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"avril/pkg/op"
)

// Settings choose a codec.
type Settings struct {
	// Format is "gzip", "deflate" (zlib's wrapper), "raw", "brotli" or "zstd"; or, to decode, "unzip" for either of the first two.
	Format string
	Decode bool
	// Level is the format's own. Without one, its default applies.
	Level *int
	// Window is brotli's or zstd's, as a power of two.
	Window     int    `js:",omitempty"`
	Dictionary []byte `js:",omitempty"`
}

// Flush says how much of its input a codec must give out.
type Flush int

// The values of Flush, which guests pass as numbers.
const (
	NoFlush Flush = iota
	SyncFlush
	Finish
	// Abandon ends a decoder's input, and takes what there is if the data is cut short.
	Abandon
)

// Output is the result of one step.
type Output struct {
	Data []byte
	// More says that a decoder paused: step again, with no input, for the rest.
	More bool
	// Ended says that a decoder has met the end of the data, with Unused bytes of the input left over.
	Ended  bool
	Unused int
}

type codec interface {
	io.Closer
	step(input []byte, flush Flush) (Output, error)
}

// Ops lists the group "zlib".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("crc32", op.Pure(), checksum),
		op.Sync("convertSync", op.Pure(), convert),
		op.Async("convert", op.Pure(), convert),
		op.Sync("open", op.Pure(), open),
		op.Async("step", op.Pure(), step),
		op.Sync("stepSync", op.Pure(), stepSync),
		op.Sync("close", op.Pure(), (*op.Host).Release),
	}
}

func checksum(_ *op.Host, data []byte, start uint32) uint32 {
	return crc32.Update(start, crc32.IEEETable, data)
}

// convert codes all of input, and fails if that makes more than limit bytes.
func convert(_ *op.Host, s Settings, input []byte, flush Flush, limit int) (out Output, err error) {
	if s.Decode {
		out, err = decodeAll(s, input, flush != Finish, limit)
	} else {
		out, err = encodeAll(s, input, flush)
	}
	if len(out.Data) > limit {
		return Output{}, &op.Error{Name: "RangeError", Code: "ERR_BUFFER_TOO_LARGE",
			Message: fmt.Sprintf("Cannot create a Buffer larger than %d bytes", limit)}
	}
	return out, err
}

// stream lets the end of the file close a codec while a step is running.
type stream struct {
	mu sync.Mutex
	// codec is nil once closed.
	codec codec
}

func (s *stream) Close() error {
	go func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = s.codec.Close() // it only frees memory
		s.codec = nil
	}()
	return nil
}

func open(h *op.Host, s Settings) (op.Handle, error) {
	s.Dictionary = bytes.Clone(s.Dictionary)
	if s.Decode {
		return h.Add(&stream{codec: &decoder{settings: s}}), nil
	}
	c, err := newEncoder(s)
	if err != nil {
		return 0, err
	}
	return h.Add(&stream{codec: c}), nil
}

// step feeds a stream. Wait for one step before starting the next.
func step(h *op.Host, handle op.Handle, input []byte, flush Flush) (Output, error) {
	s, err := op.Get[*stream](h, handle)
	if err != nil {
		return Output{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.codec == nil {
		return Output{}, io.ErrClosedPipe
	}
	return s.codec.step(input, flush)
}

// stepSync leaves the isolate's thread, since a coroutine that starts on a locked thread can end only there.
func stepSync(h *op.Host, handle op.Handle, input []byte, flush Flush) (out Output, err error) {
	var done sync.WaitGroup
	done.Go(func() { out, err = step(h, handle, bytes.Clone(input), flush) })
	done.Wait()
	return out, err
}
