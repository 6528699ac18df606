package guest

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"avril/pkg/builtin/bundle"
	"avril/pkg/loader"
)

// maxFetches bounds the modules that one walk reads at once.
const maxFetches = 32

// edge is one import, and in time its answer.
type edge struct {
	from    *loader.Module
	request loader.Request
	module  *loader.Module
	err     error
	// target is the id of the ES module that V8 gets.
	target int
}

func (e *edge) answered() bool { return e.module != nil || e.err != nil }

// walk loads a graph breadth first. It pauses where the disk or the
// network is needed, so that an `import()` need not block the event loop.
type walk struct {
	linker *linker
	// edges are in the order found; those before next have their target.
	edges []*edge
	next  int
	// entered maps each module met to the index of its first edge.
	entered map[*record]int
}

func (l *linker) walkFrom(r *record) *walk {
	w := &walk{linker: l}
	w.enter(r)
	return w
}

func (w *walk) enter(r *record) {
	if _, met := w.entered[r]; met || r.linked || r.format != loader.ESM {
		return
	}
	if w.entered == nil {
		w.entered = map[*record]int{}
	}
	w.entered[r] = len(w.edges)
	edges := make([]edge, len(r.requests))
	for i, request := range r.requests {
		edges[i] = edge{from: r.module, request: request}
		w.edges = append(w.edges, &edges[i])
	}
}

// advance compiles what is at hand, and links the graph if that was all of it.
func (w *walk) advance() (done bool, err error) {
	l := w.linker
	for ; w.next < len(w.edges); w.next++ {
		e := w.edges[w.next]
		if !e.answered() {
			if !l.session.Loaded(e.from, e.request) {
				return false, nil
			}
			e.module, e.err = l.session.Import(e.from, e.request)
		}
		if e.err != nil {
			return false, exception(e.err, e)
		}
		r, err := l.instance(e.module)
		if err == nil {
			e.target, err = l.facade(r, e)
		}
		if err != nil {
			return false, exception(err, e)
		}
		w.enter(r)
	}
	if err := l.guest.runtime.Loader.Flush(); err != nil {
		return false, exception(err, nil)
	}
	var imports []int32
	for r, first := range w.entered {
		imports = imports[:0]
		for _, e := range w.edges[first : first+len(r.requests)] {
			imports = append(imports, int32(e.target))
		}
		l.guest.Isolate.Link(r.id, imports)
		r.linked = true
	}
	return true, nil
}

// fetch answers the open edges, in parallel. It does not touch the isolate.
func (w *walk) fetch() {
	open := slices.DeleteFunc(slices.Clone(w.edges[w.next:]), (*edge).answered)
	var group errgroup.Group
	group.SetLimit(maxFetches)
	for i, e := range open {
		answer := func() error {
			e.module, e.err = w.linker.session.Import(e.from, e.request)
			return nil
		}
		if i == len(open)-1 || bundle.Contents().Modules[e.request.Specifier] != "" {
			_ = answer() // the edge keeps its error
		} else {
			group.Go(answer)
		}
	}
	_ = group.Wait()
}

// finish runs the walk to its end, blocking.
func (w *walk) finish() error {
	for {
		if done, err := w.advance(); done || err != nil {
			return err
		}
		w.fetch()
	}
}
