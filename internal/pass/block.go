package pass

// This file makes one merged step, by running the code on expressions and joining the values where paths meet.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/ir"
)

// A path is a conjunction of conditions, the latest first; nil is true. Paths share their beginnings,
// so a join can tell its arrivals apart by just the conditions since they parted.
type path struct {
	condition *ir.Expr
	before    *path
	length    int
}

func (p *path) len() int {
	if p == nil {
		return 0
	}
	return p.length
}

func (p *path) and(condition *ir.Expr) *path {
	if condition.IsTrue() {
		return p
	}
	return &path{condition, p, p.len() + 1}
}

// since returns the conditions that p has beyond one of its beginnings, in the order in which they were met.
func (p *path) since(start *path, b *ir.Builder) *ir.Expr {
	var conditions []*ir.Expr
	for ; p != start; p = p.before {
		conditions = append(conditions, p.condition)
	}
	slices.Reverse(conditions)
	return b.And(conditions...)
}

// fork returns the longest beginning of both paths.
func fork(p, q *path) *path {
	for p != q {
		if p.len() < q.len() {
			p, q = q, p
		}
		p = p.before
	}
	return p
}

// An arrival is a way to come somewhere within a step. Arrivals exclude each other.
type arrival struct {
	path   *path
	values []*ir.Expr // by variable of the merged model; nil where any value will do
}

// join makes one arrival of several. Those that parted last are joined first, so that the two sides of a branch cancel.
func (g *merger) join(arrivals []arrival) arrival {
	var stack []arrival
	joinTop := func() {
		top := len(stack) - 1
		stack = append(stack[:top-1], g.either(stack[top-1], stack[top]))
	}
	for _, a := range arrivals {
		for top := len(stack) - 1; top > 0 && fork(stack[top-1].path, stack[top].path).len() >= fork(stack[top].path, a.path).len(); top-- {
			joinTop()
		}
		stack = append(stack, a)
	}
	for len(stack) > 1 {
		joinTop()
	}
	return stack[0]
}

func (g *merger) either(x, y arrival) arrival {
	g.meter.Tick()
	b, shared := g.out.Builder(), fork(x.path, y.path)
	isX, values := x.path.since(shared, b), slices.Clone(y.values)
	for i, value := range x.values {
		if values[i] == nil {
			values[i] = value
		} else if value != nil && value != values[i] {
			values[i] = b.Ite(isX, value, values[i])
		}
	}
	return arrival{shared.and(b.Or(isX, y.path.since(shared, b))), values}
}

// step returns when the step from a place is possible, and the values after it. Those that stay are nil.
func (g *merger) step(start *control.Node) arrival {
	b, first := g.out.Builder(), arrival{values: make([]*ir.Expr, len(g.out.Vars))}
	held := make([]*ir.Expr, len(g.out.Vars)) // what each variable is sure to have before the step
	for _, v := range g.graph.Data {
		copied := g.data[v.Index()]
		if first.values[copied.Index()] = copied.Expr(); !g.isLive(start, v) {
			first.values[copied.Index()] = b.Const(v.Type, control.Rest(v))
		}
		// A dead variable is at rest, unless it has just started with any value. The first step then puts it to rest.
		if held[copied.Index()] = first.values[copied.Index()]; start.Index == 0 && v.Init == nil {
			held[copied.Index()] = copied.Expr()
		}
	}
	waiting, ends, agenda := map[*control.Node][]arrival{start: {first}}, map[int][]arrival{}, g.graph.NewAgenda(false)
	agenda.Add(start)
	for n := agenda.Next(); n != nil; n = agenda.Next() {
		here := g.join(waiting[n])
		delete(waiting, n)
		for _, e := range n.Out {
			switch after, isPossible := g.follow(e, here); {
			case !isPossible:
			case g.placeOf[e.To.Index] == inside:
				waiting[e.To] = append(waiting[e.To], after)
				agenda.Add(e.To)
			default:
				ends[g.placeOf[e.To.Index]] = append(ends[g.placeOf[e.To.Index]], g.endAt(e.To, after))
			}
		}
	}
	var exits []arrival
	for _, at := range slices.Sorted(maps.Keys(ends)) {
		exits = append(exits, g.join(ends[at]))
	}
	if exits == nil {
		exits = []arrival{{first.path.and(b.Bool(false)), first.values}}
	}
	last := g.join(exits)
	after := make([]*ir.Expr, len(last.values))
	for i, value := range last.values {
		if value != held[i] {
			after[i] = value
		}
	}
	return arrival{last.path, after}
}

// endAt ends a step at a node.
func (g *merger) endAt(n *control.Node, a arrival) arrival {
	at, values := g.placeOf[n.Index], slices.Clone(a.values)
	values[g.counter.Index()] = g.out.Builder().Const(g.counter.Type, ir.IntOf(int64(at)))
	for _, v := range g.graph.Data {
		if g.places[at].isSink && !g.isLive(n, v) {
			values[g.data[v.Index()].Index()] = nil
		}
	}
	return arrival{a.path, values}
}

func (g *merger) follow(e *control.Edge, before arrival) (after arrival, isPossible bool) {
	g.meter.Tick()
	g.subst.Reset()
	for _, v := range ir.Support(e.Reads()...) {
		if v.IsChoice() {
			g.subst.Bind(v.Expr(), g.choice(choiceAt{v, e.From}).Expr())
		} else {
			g.subst.Bind(v.Expr(), before.values[g.data[v.Index()].Index()])
		}
	}
	guard := g.subst.Apply(e.Guard)
	if after = (arrival{before.path.and(guard), before.values}); len(e.Updates) > 0 {
		after.values = slices.Clone(before.values)
	}
	for _, u := range e.Updates {
		copied := g.data[u.Var.Index()]
		after.values[copied.Index()] = rewrite{}.stored(g.out.Builder(), u.Var, copied, g.subst.Apply(u.Value))
	}
	return after, !guard.IsFalse()
}

func (g *merger) choice(c choiceAt) *ir.Var {
	if g.choices[c] == nil {
		copied := rewrite{}.declare(g.out, c.choice)
		if g.copies[c.choice]++; g.copies[c.choice] > 1 {
			copied.Name += fmt.Sprint(g.counter.Name, g.copies[c.choice])
		}
		g.choices[c] = copied
	}
	return g.choices[c]
}
