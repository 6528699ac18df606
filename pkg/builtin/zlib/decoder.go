package zlib

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"

	"avril/pkg/op"
)

// stepLimit bounds what a small input can make a stream hold at once.
const stepLimit = 256 << 10

// decoder turns Go's readers, which pull their input, into something that can be fed:
// they run in a coroutine that pauses when the input runs out or the output is full.
type decoder struct {
	settings Settings
	input    []byte
	flush    Flush
	output   []byte
	limit    int
	full     bool
	ended    bool
	err      error

	// pause returns false if the decoder is to give up.
	pause  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
}

func decodeAll(s Settings, input []byte, lenient bool, limit int) (Output, error) {
	d := &decoder{settings: s, input: input, flush: Finish, limit: limit}
	if lenient {
		d.flush = Abandon
	}
	d.run(func(struct{}) bool { return false })
	return d.take()
}

func (d *decoder) step(input []byte, flush Flush) (Output, error) {
	if d.resume == nil {
		d.limit = stepLimit
		d.resume, d.stop = iter.Pull(d.run)
	}
	if len(input) > 0 {
		d.input = input
	}
	d.flush, d.full = flush, false
	d.resume()
	return d.take()
}

func (d *decoder) take() (Output, error) {
	out := Output{Data: d.output, More: d.full, Ended: d.ended}
	if d.output = nil; out.Data == nil {
		out.Data = []byte{}
	}
	if d.ended {
		out.Unused, d.input = len(d.input), nil
	}
	return out, d.err
}

func (d *decoder) Close() error {
	if d.stop != nil {
		d.stop()
	}
	return nil
}

// await reports whether there is input, pausing for it unless none is to come.
func (d *decoder) await() bool {
	for len(d.input) == 0 {
		if d.flush >= Finish || !d.pause(struct{}{}) {
			return false
		}
	}
	return true
}

func (d *decoder) Read(p []byte) (int, error) {
	if !d.await() {
		return 0, io.EOF
	}
	n := copy(p, d.input)
	d.input = d.input[n:]
	return n, nil
}

// ReadByte keeps Go's readers from buffering, which would swallow what follows the data.
func (d *decoder) ReadByte() (byte, error) {
	if len(d.input) == 0 && !d.await() {
		return 0, io.EOF
	}
	b := d.input[0]
	d.input = d.input[1:]
	return b, nil
}

func (d *decoder) run(pause func(struct{}) bool) {
	d.pause = pause
	format := d.settings.Format
	if format == "unzip" {
		if format = "deflate"; d.await() && d.input[0] == 0x1f {
			format = "gzip"
		}
	}
	err := d.member(format)
	// Gzip files may be joined end to end, and padded with zeros.
	for err == nil && format == "gzip" && d.await() && d.input[0] != 0 {
		err = d.member(format)
	}
	d.ended = true
	if err != nil && (d.flush != Abandon || !cutShort(err)) {
		d.err = nodeError(format, err)
	}
}

func (d *decoder) member(format string) error {
	reader, err := d.reader(format)
	if err != nil {
		return err
	}
	// Not the output's spare room: a pause inside Read hands the output away.
	scratch := make([]byte, 16<<10)
	for {
		n, err := reader.Read(scratch)
		if len(d.output)+n > cap(d.output) {
			d.output = slices.Grow(d.output, max(n, len(d.output)))
		}
		d.output = append(d.output, scratch[:n]...)
		switch {
		case err == io.EOF, err != nil && err.Error() == "brotli: excessive input":
			return nil
		case err != nil:
			return err
		case len(d.output) > d.limit:
			if d.full = true; !d.pause(struct{}{}) {
				return io.ErrShortWrite
			}
		}
	}
}

func (d *decoder) reader(format string) (io.Reader, error) {
	switch format {
	case "brotli":
		return brotli.NewReader(d), nil
	case "zstd":
		if !d.await() {
			return nil, io.ErrUnexpectedEOF
		}
		return newZstdReader(d, d.settings.Window)
	case "deflate":
		return zlib.NewReaderDict(d, d.settings.Dictionary)
	case "raw":
		return flate.NewReaderDict(d, d.settings.Dictionary), nil
	}
	// Go reads ten bytes before it looks at any, and would call a short non-gzip text truncated.
	if d.await() && d.input[0] != 0x1f {
		return nil, gzip.ErrHeader
	}
	reader, err := gzip.NewReader(d)
	if err == nil {
		reader.Multistream(false)
	}
	return reader, err
}

func cutShort(err error) bool { return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) }

// nodeError gives zlib's codes and, where Go tells the cases apart, its words.
func nodeError(format string, err error) error {
	code, errno, message := "Z_DATA_ERROR", -3, "invalid compressed data"
	switch {
	case cutShort(err):
		code, errno, message = "Z_BUF_ERROR", -5, "unexpected end of file"
	case format == "zstd":
		code, errno, message = zstdFault(err)
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, zlib.ErrHeader):
		message = "incorrect header check"
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zlib.ErrChecksum):
		message = "incorrect data check"
	case errors.Is(err, zlib.ErrDictionary):
		code, errno, message = "Z_NEED_DICT", 2, "Missing dictionary"
	case strings.HasPrefix(err.Error(), "brotli: "):
		code, errno, message = "ERR__ERROR_FORMAT_"+strings.TrimPrefix(err.Error(), "brotli: "), -1, "Decompression failed"
	}
	return &op.Error{Code: code, Message: message, Props: map[string]any{"errno": errno}}
}
