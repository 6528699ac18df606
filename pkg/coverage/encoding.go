package coverage

import (
	"bytes"
	"encoding/binary"
)

// A file's coverage is a list of scripts, each its key, its outline (empty if the worker
// has sent it before) and its counts as v8host gives them.

func putWords(out []byte, words ...int32) []byte {
	for _, word := range words {
		out = binary.NativeEndian.AppendUint32(out, uint32(word))
	}
	return out
}

func putSized(out, data []byte) []byte { return append(putWords(out, int32(len(data))), data...) }

// reader is what is left to decode. Only avril writes it, so it is well formed.
type reader []byte

func (r *reader) take(size int) []byte {
	data := (*r)[:size]
	*r = (*r)[size:]
	return data
}

func (r *reader) word() int32   { return int32(binary.NativeEndian.Uint32(r.take(4))) }
func (r *reader) sized() reader { return r.take(int(r.word())) }

func (r *reader) terminated() []byte {
	data := r.take(bytes.IndexByte(*r, 0))
	r.take(1)
	return data
}
