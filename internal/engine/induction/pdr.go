package induction

// This file proves invariants as in "Efficient Implementation of Property Directed Reachability". To block a bad
// state in a frame, its predecessors are blocked in the frame before. The frames say nothing of any property,
// so all properties share them.

import (
	"container/heap"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/ir"
)

// An obligation is some states that must be shown to be outside a frame, since they lead to a bad one.
type obligation struct {
	states    cube
	level     int
	distance  int         // in steps, to the bad state
	inputs    []aig.Lit   // those that are true in the step to the successor
	successor *obligation // nil for a bad state
}

// An agenda yields the obligation of the lowest frame first, and there the one that has come furthest.
type agenda []*obligation

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(o any)   { *a = append(*a, o.(*obligation)) }

func (a agenda) Less(i, j int) bool {
	return a[i].level < a[j].level || a[i].level == a[j].level && a[i].distance > a[j].distance
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

type pdr struct {
	*problem
	*frames
	activity []float64 // by node: how often a latch was in recent lemmas
	weight   float64
}

// PDR is the Method that looks for an inductive invariant.
func PDR(p *problem) {
	x := &pdr{problem: p, frames: newFrames(aig.NewMachine(p.model, p.meter), p.meter), weight: 1}
	x.activity = make([]float64, x.machine.Len())
	for len(p.open()) > 0 {
		for _, i := range p.open() {
			if first := x.clear(i); first != nil {
				p.answer(i, x.violation(first))
			}
		}
		if len(p.open()) == 0 {
			return
		}
		if invariant, isFound := x.extend(); isFound {
			certify(x.machine, invariant, p.open(), p.meter)
			p.proveOpen()
		}
	}
}

// clear blocks a property's bad states in the last frame, or returns an obligation with an initial state.
func (x *pdr) clear(property int) *obligation {
	for x.isOpen(property) {
		bad, exists := x.findBad(property)
		if !exists {
			break
		}
		if first := x.block(&obligation{states: bad, level: x.last()}); first != nil {
			return first
		}
	}
	return nil
}

func (x *pdr) block(bad *obligation) *obligation {
	for todo := (agenda{bad}); len(todo) > 0; {
		x.meter.Tick()
		o := todo[0]
		if x.meetsInit(o.states) {
			return o
		}
		level, isBlocked := x.blockedUpTo(o.states, o.level)
		if !isBlocked {
			core, isUnreachable := x.excludes(o.level, o.states)
			if !isUnreachable {
				states, inputs := x.predecessor(o.states)
				heap.Push(&todo, &obligation{states, o.level - 1, o.distance + 1, inputs, o})
				continue
			}
			level = x.learn(core, o.level)
		}
		// It will have to be blocked in the later frames too, and trying that now finds long counterexamples early.
		if heap.Pop(&todo); level < x.last() {
			o.level = level + 1
			heap.Push(&todo, o)
		}
	}
	return nil
}

func (x *pdr) violation(first *obligation) *ir.Trace {
	read := func(vars []*ir.Var, trueBits []aig.Lit) ir.Valuation {
		return decode(vars, x.machine.Inputs, func(bit aig.Lit) bool { return slices.Contains(trueBits, bit) })
	}
	t := &ir.Trace{States: []ir.Valuation{read(x.model.Vars, first.states)}}
	for o := first; o.successor != nil; o = o.successor {
		t.Choices = append(t.Choices, read(x.model.Choices, o.inputs))
	}
	return t
}
