package zlib

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
)

type compressor interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

// idle keeps compressors by recipe, as making one clears about a megabyte.
var idle sync.Map

type recipe struct {
	format        string
	level, window int
}

type encoder struct {
	compressor
	out      bytes.Buffer
	pool     *sync.Pool
	finished bool
}

func newEncoder(s Settings) (*encoder, error) {
	e := &encoder{}
	level := flate.DefaultCompression
	if s.Format == "brotli" {
		level = brotli.BestCompression
	}
	if s.Level != nil {
		level = *s.Level
	}
	if s.Format != "brotli" && s.Dictionary == nil {
		pool, _ := idle.LoadOrStore(recipe{s.Format, level, s.Window}, &sync.Pool{})
		e.pool = pool.(*sync.Pool)
		e.compressor, _ = e.pool.Get().(compressor)
	}
	var err error
	switch {
	case e.compressor != nil:
		e.Reset(&e.out)
	case s.Format == "brotli":
		e.compressor = brotli.NewWriterOptions(&e.out, brotli.WriterOptions{Quality: level, LGWin: s.Window})
	case s.Format == "zstd":
		e.compressor, err = newZstdWriter(&e.out, level, s.Window)
	case s.Format == "gzip":
		e.compressor, err = gzip.NewWriterLevel(&e.out, level)
	case s.Format == "deflate":
		e.compressor, err = zlib.NewWriterLevelDict(&e.out, level, s.Dictionary)
	default:
		e.compressor, err = flate.NewWriterDict(&e.out, level, s.Dictionary)
	}
	if w, ok := e.compressor.(*gzip.Writer); ok && err == nil {
		w.OS = 3 // Unix, as zlib writes
	}
	return e, err
}

func encodeAll(s Settings, input []byte, flush Flush) (Output, error) {
	e, err := newEncoder(s)
	if err != nil {
		return Output{}, err
	}
	out, err := e.step(input, flush)
	return out, errors.Join(err, e.Close())
}

func (e *encoder) step(input []byte, flush Flush) (Output, error) {
	if e.finished {
		return Output{Data: []byte{}}, nil
	}
	_, err := e.Write(input)
	switch {
	case err != nil:
	case flush == SyncFlush:
		err = e.Flush()
	case flush >= Finish:
		e.finished = true
		err = e.compressor.Close()
	}
	data := e.out.Bytes()
	e.out = bytes.Buffer{}
	if data == nil {
		data = []byte{}
	}
	return Output{Data: data}, err
}

func (e *encoder) Close() error {
	if e.pool != nil {
		e.pool.Put(e.compressor)
	}
	return nil
}
