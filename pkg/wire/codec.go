package wire

import (
	"encoding/binary"
	"errors"
	"reflect"
	"time"

	"avril/pkg/report"
)

// Both ends are the same executable, so a message is its fields in order, with no
// names or versions. JSON would start slower, and damage paths that are not UTF-8.

// prefixSize is the size of the length that precedes each message.
const prefixSize = 4

// ErrCorrupt says that the other side sent something that is not a message.
var ErrCorrupt = errors.New("corrupt message between runner and worker")

// appendMessage appends what v points to, after its length.
func appendMessage(b []byte, v any) []byte {
	start := len(b)
	b = appendValue(append(b, 0, 0, 0, 0), reflect.ValueOf(v).Elem())
	return seal(b, start)
}

// appendEvent is appendMessage for the hot path: only the rare parts use reflection.
func appendEvent(b []byte, e *report.Event, text string) []byte {
	start := len(b)
	b = append(b, 0, 0, 0, 0, byte(e.Kind), byte(e.Role), byte(e.Status))
	b = binary.AppendUvarint(b, uint64(e.ID))
	b = binary.AppendUvarint(b, uint64(e.Parent))
	b = binary.AppendUvarint(b, uint64(e.Duration))
	b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	if e.Failure != nil || e.File != nil {
		b = appendValue(b, reflect.ValueOf(e.Failure))
		b = appendValue(b, reflect.ValueOf(e.File))
	}
	return seal(b, start)
}

func seal(b []byte, start int) []byte {
	binary.LittleEndian.PutUint32(b[start:], uint32(len(b)-start-prefixSize))
	return b
}

func appendValue(b []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return appendBool(b, v.Bool())
	case v.CanInt():
		return binary.AppendUvarint(b, uint64(v.Int()))
	case v.CanUint():
		return binary.AppendUvarint(b, v.Uint())
	case kind == reflect.String:
		return append(binary.AppendUvarint(b, uint64(v.Len())), v.String()...)
	case kind == reflect.Pointer:
		if b = appendBool(b, !v.IsNil()); !v.IsNil() {
			b = appendValue(b, v.Elem())
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			b = appendValue(b, v.Field(i))
		}
	case kind == reflect.Slice:
		b = binary.AppendUvarint(b, uint64(v.Len()))
		if isBytes(v) {
			return append(b, v.Bytes()...)
		}
		for i := range v.Len() {
			b = appendValue(b, v.Index(i))
		}
	case kind == reflect.Map:
		b = binary.AppendUvarint(b, uint64(v.Len()))
		for it := v.MapRange(); it.Next(); {
			b = appendValue(appendValue(b, it.Key()), it.Value())
		}
	default:
		panic("wire: no encoding for " + v.Type().String())
	}
	return b
}

func appendBool(b []byte, v bool) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

func isBytes(slice reflect.Value) bool { return slice.Type().Elem().Kind() == reflect.Uint8 }

// decoder reads one message. After damage it yields zeros, and finish says so.
type decoder struct {
	rest    []byte
	damaged bool
}

func decodeMessage(b []byte, v any) error {
	d := decoder{rest: b}
	d.value(reflect.ValueOf(v).Elem())
	return d.finish()
}

func decodeEvent(b []byte, e *report.Event) error {
	d := decoder{rest: b}
	*e = report.Event{
		Kind: report.Kind(d.uint()), Role: report.Role(d.uint()), Status: report.Status(d.uint()),
		ID: uint32(d.uint()), Parent: uint32(d.uint()), Duration: time.Duration(d.uint()),
		Text: string(d.bytes()),
	}
	if len(d.rest) > 0 {
		d.value(reflect.ValueOf(&e.Failure).Elem())
		d.value(reflect.ValueOf(&e.File).Elem())
	}
	return d.finish()
}

func (d *decoder) finish() error {
	if d.damaged || len(d.rest) > 0 {
		return ErrCorrupt
	}
	return nil
}

func (d *decoder) uint() uint64 {
	v, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.rest, d.damaged = nil, true
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

// count reads a length. Each element takes a byte at least, which bounds what damage can allocate.
func (d *decoder) count() int {
	n := d.uint()
	if n > uint64(len(d.rest)) {
		d.rest, d.damaged = nil, true
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.count()
	b := d.rest[:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(d.uint() != 0)
	case v.CanInt():
		v.SetInt(int64(d.uint()))
	case v.CanUint():
		v.SetUint(d.uint())
	case kind == reflect.String:
		v.SetString(string(d.bytes()))
	case kind == reflect.Pointer:
		if d.uint() != 0 {
			v.Set(reflect.New(v.Type().Elem()))
			d.value(v.Elem())
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
	case kind == reflect.Slice && isBytes(v):
		v.SetBytes(append([]byte(nil), d.bytes()...))
	case kind == reflect.Slice:
		n := d.count()
		v.Grow(n)
		v.SetLen(n)
		for i := range n {
			d.value(v.Index(i))
		}
	case kind == reflect.Map:
		for range d.count() {
			if v.IsNil() {
				v.Set(reflect.MakeMap(v.Type()))
			}
			key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			d.value(key)
			d.value(element)
			v.SetMapIndex(key, element)
		}
	}
}
