// Package op declares the Go functions that builtins call, and carries values between the two languages.
package op

import (
	"fmt"
	"reflect"
	"slices"

	"avril/pkg/capability"
)

// Authority says what an op may touch. The op makes the checks itself, since only it
// knows the resource; the declaration is what tests and the loader's freshness rely on.
type Authority struct {
	declared, held bool
	kinds          []capability.Kind
}

// Pure declares an op that reaches no file, socket, variable or process.
func Pure() Authority { return Authority{declared: true} }

// Held declares an op that only uses a Handle, whose opening was checked.
func Held() Authority { return Authority{declared: true, held: true} }

// Needs declares an op that checks these kinds.
func Needs(kinds ...capability.Kind) Authority {
	return Authority{declared: len(kinds) > 0, kinds: kinds}
}

// Declared reports whether one of the constructors made a.
func (a Authority) Declared() bool { return a.declared }

// Kinds lists what the op checks.
func (a Authority) Kinds() []capability.Kind { return a.kinds }

// Outside reports whether the op can observe or change the world outside its isolate.
func (a Authority) Outside() bool { return a.held || len(a.kinds) > 0 }

// ChangesFiles reports whether files may change because of the op, now or later.
func (a Authority) ChangesFiles() bool {
	return slices.ContainsFunc(a.kinds, func(k capability.Kind) bool {
		return k == capability.Write || k == capability.Run || k == capability.Net
	})
}

// Op is one function that TypeScript imports from "ops:<group>".
type Op struct {
	Name      string
	Authority Authority
	// Async ops return a promise.
	Async bool
	fn    reflect.Value
	// direct, if set, decodes the arguments and calls fn without reflection's help.
	direct func(*Host, decoder) (reflect.Value, error)
}

// Sync declares an op that runs on the isolate's thread. fn is
// func(*Host, args...), returning nothing, T, error or (T, error).
// A []byte argument is the guest's own memory: fn may write to it but not keep it.
func Sync(name string, a Authority, fn any) Op {
	return Op{Name: name, Authority: a, fn: reflect.ValueOf(fn)}
}

// Async declares an op that runs on its own goroutine, with copies of its arguments.
// fn is as for Sync. If its T is a func, fn runs on the isolate's thread, in call
// order, and only the func that it returns runs on the goroutine.
func Async(name string, a Authority, fn any) Op {
	return Op{Name: name, Authority: a, Async: true, fn: reflect.ValueOf(fn)}
}

// Params lists the types of the guest's arguments.
func (o *Op) Params() []reflect.Type {
	return slices.Collect(o.fn.Type().Ins())[1:]
}

// Result is the type of the guest's result, or nil.
func (o *Op) Result() reflect.Type {
	t := resultOf(o.fn.Type())
	if o.staged() {
		return resultOf(t)
	}
	return t
}

func (o *Op) staged() bool {
	t := resultOf(o.fn.Type())
	return o.Async && t != nil && t.Kind() == reflect.Func
}

func resultOf(fn reflect.Type) reflect.Type {
	if fn.NumOut() == 0 || fn.Out(0) == reflect.TypeFor[error]() {
		return nil
	}
	return fn.Out(0)
}

// Call runs a sync op on encoded arguments.
func (o *Op) Call(h *Host, encoded []byte) (reflect.Value, error) {
	if o.direct != nil {
		return o.direct(h, decoder{data: encoded})
	}
	var room [8]reflect.Value
	args, err := o.decodeArgs(room[:0], h, encoded)
	if err != nil {
		return reflect.Value{}, err
	}
	return invoke(o.fn, args)
}

// Task is an async op that has begun.
type Task struct {
	op   *Op
	args []reflect.Value
	rest reflect.Value
	err  error
}

// Begin does the part of an async op that belongs on the isolate's thread.
func (o *Op) Begin(h *Host, encoded []byte) *Task {
	t := &Task{op: o}
	if t.args, t.err = o.decodeArgs(nil, h, encoded); t.err == nil && o.staged() {
		t.rest, t.err = invoke(o.fn, t.args)
	}
	return t
}

// Run does the rest, on any goroutine.
func (t *Task) Run() (reflect.Value, error) {
	switch {
	case t.err != nil:
		return reflect.Value{}, t.err
	case t.rest.IsValid():
		return invoke(t.rest, nil)
	}
	return invoke(t.op.fn, t.args)
}

// Describe says what the task waits for: its first resource that is a
// fmt.Stringer, else the op's name with its first string.
func (t *Task) Describe(h *Host) string {
	for _, arg := range t.args {
		if handle, ok := arg.Interface().(Handle); ok {
			if named, err := Get[fmt.Stringer](h, handle); err == nil {
				return named.String()
			}
		} else if arg.Kind() == reflect.String {
			return fmt.Sprintf("%s %.200q", t.op.Name, arg.String())
		}
	}
	return t.op.Name
}

func (o *Op) decodeArgs(args []reflect.Value, h *Host, encoded []byte) ([]reflect.Value, error) {
	d := decoder{data: encoded, copyBytes: o.Async}
	fn := o.fn.Type()
	args = append(args, reflect.ValueOf(h))
	for i := 1; i < fn.NumIn(); i++ {
		arg := reflect.New(fn.In(i)).Elem()
		if err := d.decode(arg); err != nil {
			return nil, badArgument(o.Name, err)
		}
		args = append(args, arg)
	}
	return args, nil
}

func badArgument(name string, err error) error {
	return &Error{Name: "TypeError", Code: "ERR_INVALID_ARG_TYPE", Message: fmt.Sprintf("%s: %v", name, err)}
}

// rescue turns a panic into an exception: a bad argument from one test must not end the worker.
func rescue(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error in avril: %v", cause)
	}
}

func invoke(fn reflect.Value, args []reflect.Value) (result reflect.Value, err error) {
	defer rescue(&err)
	for _, out := range fn.Call(args) {
		if out.Type() != reflect.TypeFor[error]() {
			result = out
		} else if !out.IsNil() {
			return reflect.Value{}, out.Interface().(error)
		}
	}
	return result, nil
}
