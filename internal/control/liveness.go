package control

import (
	"math/big"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// ResetDead gives a variable a fixed value wherever it will be written before it is read, so that states
// that differ only in leftovers are one. The observed expressions are read at every node.
// It returns the test of whether a variable's value still matters at a node.
func (g *Graph) ResetDead(observed []*ir.Expr, meter *limit.Meter) (isLive func(*Node, *ir.Var) bool) {
	const mostBits = 1 << 30
	if len(g.Nodes)*len(g.model.Vars) > mostBits {
		return func(*Node, *ir.Var) bool { return true }
	}
	live, b := g.liveness(observed, meter), g.model.Builder()
	for _, e := range g.Edges {
		meter.Tick()
		after := &live[e.To.Index]
		e.Updates = slices.DeleteFunc(e.Updates, func(u Update) bool { return after.Bit(u.Var.Index()) == 0 })
		dying := new(big.Int).AndNot(&live[e.From.Index], after)
		for dying.Sign() != 0 {
			v := g.model.Vars[dying.BitLen()-1]
			dying.SetBit(dying, v.Index(), 0)
			e.Updates = append(e.Updates, Update{v, b.Const(v.Type, Rest(v))})
		}
	}
	return func(n *Node, v *ir.Var) bool { return live[n.Index].Bit(v.Index()) == 1 }
}

// Rest returns the value that a variable is given where it is dead, or where a run leaves it open.
func Rest(v *ir.Var) ir.Int {
	if v.Init != nil {
		return v.Init.Value()
	}
	return v.Type.Zero()
}

// liveness returns for each node the set of variables that some path from it reads before it writes them.
func (g *Graph) liveness(observed []*ir.Expr, meter *limit.Meter) []big.Int {
	live, written, agenda := make([]big.Int, len(g.Nodes)), make([]big.Int, len(g.Edges)), g.NewAgenda(true)
	for _, n := range g.Nodes {
		meter.Tick()
		var read []*ir.Expr
		at := g.At(n)
		for _, e := range observed {
			read = append(read, at(e))
		}
		for _, e := range n.Out {
			read = append(read, e.Reads()...)
			for _, u := range e.Updates {
				written[e.Index].SetBit(&written[e.Index], u.Var.Index(), 1)
			}
		}
		for _, v := range ir.Support(read...) {
			if !v.IsChoice() {
				live[n.Index].SetBit(&live[n.Index], v.Index(), 1)
			}
		}
		agenda.Add(n)
	}
	var gained big.Int
	for n := agenda.Next(); n != nil; n = agenda.Next() {
		meter.Tick()
		for _, e := range n.In {
			before := &live[e.From.Index]
			if gained.AndNot(gained.AndNot(&live[n.Index], &written[e.Index]), before).Sign() != 0 {
				before.Or(before, &gained)
				agenda.Add(e.From)
			}
		}
	}
	return live
}

// Outputs returns the variables that every edge writes and none reads.
func (g *Graph) Outputs() []*ir.Var {
	var read []*ir.Expr
	writers := map[*ir.Var]int{}
	for _, e := range g.Edges {
		read = append(read, e.Reads()...)
		for _, u := range e.Updates {
			writers[u.Var]++
		}
	}
	for _, v := range ir.Support(read...) {
		writers[v] = -1
	}
	return slices.DeleteFunc(slices.Clone(g.Data), func(v *ir.Var) bool { return writers[v] != len(g.Edges) })
}
