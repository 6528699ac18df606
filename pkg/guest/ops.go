package guest

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"avril/pkg/builtin"
	"avril/pkg/builtin/bundle"
	"avril/pkg/op"
)

// opTable has a place for each op that the bundle numbers. A group is declared when it is first used.
var opTable = sync.OnceValue(func() []atomic.Pointer[op.Op] {
	return make([]atomic.Pointer[op.Op], len(bundle.Contents().Ops))
})

func findOp(id int) *op.Op {
	table := opTable()
	if o := table[id].Load(); o != nil {
		return o
	}
	names := bundle.Contents().Ops
	group := names[id].Group
	if declare := builtin.Groups()[group]; declare != nil {
		for _, o := range declare() {
			if at := slices.Index(names, bundle.OpName{Group: group, Name: o.Name}); at >= 0 {
				table[at].Store(&o)
			}
		}
	}
	return table[id].Load()
}

// RunningOp names the sync op that the guest is inside, if any. Any goroutine may ask.
func (g *Guest) RunningOp() string {
	id := g.inOp.Load()
	if id == 0 {
		return ""
	}
	name := bundle.Contents().Ops[id-1]
	return name.Group + "." + name.Name
}

type completion struct {
	id     int
	result reflect.Value
	err    error
}

// Op implements v8host.Delegate. An async op's result is the number of its task.
func (g *Guest) Op(id int, args []byte) (reflect.Value, error) {
	o := findOp(id)
	if o == nil {
		return reflect.Value{}, fmt.Errorf("this build has no op %v: build it again with make", bundle.Contents().Ops[id])
	}
	if o.Authority.Outside() {
		g.sawOutside = true
		g.changesFiles = g.changesFiles || o.Authority.ChangesFiles()
	}
	if !o.Async {
		defer g.inOp.Store(g.inOp.Swap(int32(id) + 1))
		return o.Call(g.Host, args)
	}
	if g.tasks == nil {
		g.tasks = map[int]*op.Task{}
	}
	g.lastTask++
	done, task := completion{id: g.lastTask}, o.Begin(g.Host, args)
	g.tasks[done.id] = task
	go func() {
		done.result, done.err = task.Run()
		select {
		case g.completions <- done:
		case <-g.Host.Ctx.Done():
		}
	}()
	return reflect.ValueOf(g.lastTask), nil
}
