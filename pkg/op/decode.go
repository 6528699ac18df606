package op

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

type decoder struct {
	data      []byte
	copyBytes bool
}

// Decode reads one encoded value into what target points at.
func Decode(encoded []byte, target any) error {
	d := decoder{data: encoded, copyBytes: true}
	return d.decode(reflect.ValueOf(target).Elem())
}

func (d *decoder) take(n int) []byte {
	head := d.data[:n]
	d.data = d.data[n:]
	return head
}

func (d *decoder) count() int   { return int(binary.NativeEndian.Uint32(d.take(4))) }
func (d *decoder) word() uint64 { return binary.NativeEndian.Uint64(d.take(8)) }

// natural is the Go type that a tag takes in an `any`, and its name for errors.
func natural(tag byte) (reflect.Type, string) {
	switch tag {
	case tagFalse, tagTrue:
		return reflect.TypeFor[bool](), "boolean"
	case tagNumber:
		return reflect.TypeFor[float64](), "number"
	case tagString:
		return reflect.TypeFor[string](), "string"
	case tagBytes:
		return reflect.TypeFor[[]byte](), "buffer"
	case tagArray:
		return reflect.TypeFor[[]any](), "array"
	case tagBigInt:
		return reflect.TypeFor[BigInt](), "bigint"
	}
	return reflect.TypeFor[map[string]any](), "object"
}

// decode leaves v zero for null, undefined and a missing argument.
func (d *decoder) decode(v reflect.Value) error {
	if len(d.data) == 0 {
		return nil
	}
	tag, kind := d.data[0], v.Kind()
	switch {
	case tag <= tagNull:
		d.take(1)
		return nil
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(v.Elem())
	case kind == reflect.Interface:
		t, _ := natural(tag)
		inner := reflect.New(t).Elem()
		err := d.decode(inner)
		v.Set(inner)
		return err
	}
	d.take(1)
	isBytes := kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
	switch {
	case tag <= tagTrue && kind == reflect.Bool:
		v.SetBool(tag == tagTrue)
	case tag == tagNumber && (v.CanInt() || v.CanUint() || v.CanFloat()):
		return setNumber(v, math.Float64frombits(d.word()))
	case tag == tagBigInt && kind == reflect.Int64:
		v.SetInt(int64(d.word()))
	case tag == tagString && kind == reflect.String:
		v.SetString(string(d.take(d.count())))
	case tag == tagString && isBytes:
		d.setBytes(v, d.take(d.count()))
	case tag == tagBytes && isBytes:
		address := d.word()
		d.setBytes(v, unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), d.word()))
	case tag == tagArray && kind == reflect.Slice:
		return d.decodeArray(v)
	case tag == tagObject && (kind == reflect.Struct || kind == reflect.Map):
		return d.decodeObject(v)
	default:
		_, name := natural(tag)
		return fmt.Errorf("received an argument of type %s where it has no meaning", name)
	}
	return nil
}

func (d *decoder) setBytes(v reflect.Value, b []byte) {
	if len(b) == 0 {
		b = []byte{}
	} else if d.copyBytes {
		b = bytes.Clone(b)
	}
	v.SetBytes(b)
}

func setNumber(v reflect.Value, n float64) error {
	switch {
	case v.CanFloat():
		v.SetFloat(n)
	case v.CanInt() && math.Abs(n) <= 1<<62 && !v.OverflowInt(int64(n)):
		v.SetInt(int64(n))
	case v.CanUint() && n >= 0 && n <= 1<<62 && !v.OverflowUint(uint64(n)):
		v.SetUint(uint64(n))
	default:
		return fmt.Errorf("%v is out of range", n)
	}
	return nil
}

func (d *decoder) decodeArray(v reflect.Value) error {
	n := d.count()
	v.Set(reflect.MakeSlice(v.Type(), n, n))
	for i := range n {
		if err := d.decode(v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeObject(v reflect.Value) error {
	isMap := v.Kind() == reflect.Map
	if isMap {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for range d.count() {
		d.take(1)
		key := d.take(d.count())
		var member reflect.Value
		if isMap {
			member = reflect.New(v.Type().Elem()).Elem()
		} else {
			member = fieldNamed(v, key)
		}
		if err := d.decode(member); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		if isMap {
			v.SetMapIndex(reflect.ValueOf(string(key)), member)
		}
	}
	return nil
}

// fieldNamed gives an unknown key a place that nobody reads.
func fieldNamed(v reflect.Value, key []byte) reflect.Value {
	for _, f := range Fields(v.Type()) {
		if f.Name == string(key) {
			return v.Field(f.Index)
		}
	}
	return reflect.ValueOf(new(any)).Elem()
}
