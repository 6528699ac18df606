package op

import (
	"cmp"
	"encoding/binary"
	"math"
	"reflect"
)

// Direct2 is Sync for a hot op of two arguments. A call through reflection costs more than many ops do.
func Direct2[A, B, R any](name string, a Authority, fn func(*Host, A, B) (R, error)) Op {
	return direct(Sync(name, a, fn), func(h *Host, x A, y B, _, _ struct{}) (R, error) { return fn(h, x, y) })
}

// Direct3 is Direct2 for three arguments.
func Direct3[A, B, C, R any](name string, a Authority, fn func(*Host, A, B, C) (R, error)) Op {
	return direct(Sync(name, a, fn), func(h *Host, x A, y B, z C, _ struct{}) (R, error) { return fn(h, x, y, z) })
}

// Direct4 is Direct2 for four arguments.
func Direct4[A, B, C, D, R any](name string, a Authority, fn func(*Host, A, B, C, D) (R, error)) Op {
	return direct(Sync(name, a, fn), fn)
}

func direct[A, B, C, D, R any](o Op, fn func(*Host, A, B, C, D) (R, error)) Op {
	o.direct = func(h *Host, d decoder) (result reflect.Value, err error) {
		defer rescue(&err)
		a, errA := next[A](&d)
		b, errB := next[B](&d)
		c, errC := next[C](&d)
		e, errD := next[D](&d)
		if err := cmp.Or(errA, errB, errC, errD); err != nil {
			return reflect.Value{}, badArgument(o.Name, err)
		}
		value, err := fn(h, a, b, c, e)
		if err != nil {
			return reflect.Value{}, err
		}
		return reflect.ValueOf(value), nil
	}
	return o
}

// next decodes one argument, the usual kinds without allocating a place for it.
func next[T any](d *decoder) (value T, err error) {
	if len(d.data) == 0 {
		return value, nil
	}
	if d.data[0] <= tagNull {
		d.take(1)
		return value, nil
	}
	if d.data[0] == tagString {
		switch place := any(&value).(type) {
		case *string:
			d.take(1)
			*place = string(d.take(d.count()))
			return value, nil
		case *[]byte:
			d.take(1)
			*place = d.take(d.count())
			return value, nil
		}
	}
	if d.data[0] == tagNumber {
		n := math.Float64frombits(binary.NativeEndian.Uint64(d.data[1:]))
		fits := true
		switch place := any(&value).(type) {
		case *float64:
			*place = n
		case *uint32:
			*place, fits = uint32(n), n >= 0 && n <= math.MaxUint32
		case *int:
			*place, fits = int(n), math.Abs(n) <= 1<<62
		default:
			fits = false
		}
		if fits {
			d.take(9)
			return value, nil
		}
	}
	place := new(T)
	if err = d.decode(reflect.ValueOf(place).Elem()); err != nil {
		d.data = nil // the rest cannot be found
	}
	return *place, err
}
