package op

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Encoder turns Go values into the guest's. Strings and bytes are not copied:
// the encoding points at them, and the Encoder keeps them alive until Reset.
type Encoder struct {
	data []byte
	held []unsafe.Pointer
}

// Reset forgets what was encoded.
func (e *Encoder) Reset() {
	clear(e.held)
	e.data, e.held = e.data[:0], e.held[:0]
}

// Bytes is the encoding so far.
func (e *Encoder) Bytes() []byte { return e.data }

// Number appends n.
func (e *Encoder) Number(n float64) {
	e.data = binary.NativeEndian.AppendUint64(append(e.data, tagNumber), math.Float64bits(n))
}

// Value appends v. An invalid v is undefined; nil pointers and nil []byte are null.
func (e *Encoder) Value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
		e.data = append(e.data, tagUndefined)
	case kind == reflect.Bool && v.Bool():
		e.data = append(e.data, tagTrue)
	case kind == reflect.Bool:
		e.data = append(e.data, tagFalse)
	case v.Type() == reflect.TypeFor[BigInt]():
		e.data = binary.NativeEndian.AppendUint64(append(e.data, tagBigInt), uint64(v.Int()))
	case v.CanInt():
		e.Number(float64(v.Int()))
	case v.CanUint():
		e.Number(float64(v.Uint()))
	case v.CanFloat():
		e.Number(v.Float())
	case kind == reflect.String:
		e.text(v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		e.list(v)
	case kind == reflect.Struct:
		e.record(v)
	case kind == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		e.open(tagObject, len(keys))
		for _, key := range keys {
			e.text(key.String())
			e.Value(v.MapIndex(key))
		}
	case v.IsNil():
		e.data = append(e.data, tagNull)
	default:
		e.Value(v.Elem())
	}
}

func (e *Encoder) open(tag byte, count int) {
	e.data = binary.NativeEndian.AppendUint32(append(e.data, tag), uint32(count))
}

func (e *Encoder) refer(tag byte, at unsafe.Pointer, size int) {
	e.held = append(e.held, at)
	e.data = binary.NativeEndian.AppendUint64(append(e.data, tag), uint64(uintptr(at)))
	e.data = binary.NativeEndian.AppendUint64(e.data, uint64(size))
}

func (e *Encoder) text(s string) { e.refer(tagString, unsafe.Pointer(unsafe.StringData(s)), len(s)) }

func (e *Encoder) list(v reflect.Value) {
	isBytes := v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
	switch {
	case isBytes && v.IsNil():
		e.data = append(e.data, tagNull)
	case isBytes:
		e.refer(tagBytes, v.UnsafePointer(), v.Len())
	case v.Type() == reflect.TypeFor[Floats]():
		e.refer(tagFloats, v.UnsafePointer(), v.Len()*8)
	default:
		e.open(tagArray, v.Len())
		for i := range v.Len() {
			e.Value(v.Index(i))
		}
	}
}

func (e *Encoder) record(v reflect.Value) {
	e.open(tagObject, 0)
	countAt, count := len(e.data)-4, uint32(0)
	for _, f := range Fields(v.Type()) {
		if member := v.Field(f.Index); !f.Optional || !member.IsZero() {
			e.text(f.Name)
			e.Value(member)
			count++
		}
	}
	binary.NativeEndian.PutUint32(e.data[countAt:], count)
}
