package op

import (
	"reflect"
	"strings"
	"sync"
	"unicode"
)

// The tags of the encoding shared with pkg/v8host/values.cc. Numbers are native-endian.
// Strings, bytes and floats are an address and a byte length, except that
// strings on their way to Go are a 32-bit length and the text.
const (
	tagUndefined byte = iota
	tagNull
	tagFalse
	tagTrue
	tagNumber
	tagString
	tagBytes
	tagArray  // a 32-bit count, then the items
	tagObject // a 32-bit count, then keys and values in turn
	tagBigInt
	tagFloats
)

// BigInt crosses as a bigint.
type BigInt int64

// Floats is a result that arrives as a Float64Array, which costs less than an object.
type Floats []float64

// Field is a struct field as the guest sees it.
type Field struct {
	Name  string
	Index int
	// Optional fields are left out of results when they are zero.
	Optional bool
}

var fieldCache sync.Map

// Fields lists a struct's exported fields. A tag `js:"name,omitempty"` overrides
// the default name, which is the Go name with its leading capitals lowered.
func Fields(t reflect.Type) []Field {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]Field)
	}
	var fields []Field
	for i := range t.NumField() {
		f := t.Field(i)
		name, option, _ := strings.Cut(f.Tag.Get("js"), ",")
		if !f.IsExported() || name == "-" {
			continue
		}
		if name == "" {
			name = lowerCamel(f.Name)
		}
		fields = append(fields, Field{name, i, option == "omitempty" || f.Type.Kind() == reflect.Pointer})
	}
	fieldCache.Store(t, fields)
	return fields
}

// lowerCamel gives "url" for "URL" and "urlPath" for "URLPath".
func lowerCamel(name string) string {
	end := strings.IndexFunc(name, unicode.IsLower)
	switch {
	case end < 0:
		end = len(name)
	case end > 1:
		end--
	}
	return strings.ToLower(name[:end]) + name[end:]
}
