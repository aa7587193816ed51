package control

import (
	"fmt"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// counters returns a model in which each of some bytes counts up when a condition on it and on the turn holds.
func counters(count int, runs func(b *ir.Builder, turn *ir.Expr, i int) *ir.Expr) *ir.Model {
	m := ir.New("counters")
	b, turn := m.Builder(), m.AddChoice("", "turn", ir.Range(num.Span(0, count-1)))
	for i := range count {
		v := m.AddVar("", fmt.Sprint("x", i), ir.Word(8, false))
		v.Next = b.Ite(runs(b, turn.Expr(), i), b.Fit(v.Type, b.Binary(ir.OpAdd, v.Expr(), b.Int(1))), v.Expr())
	}
	return m
}

func separated(t *testing.T, m *ir.Model) *Graph {
	meter := limit.NewMeter(t.Context(), 0)
	g := Unfold(m, 1, meter)
	g.Separate(1, meter)
	return g
}

func TestASchedulerGivesEachProcessAnEdge(t *testing.T) {
	m := counters(12, func(b *ir.Builder, turn *ir.Expr, i int) *ir.Expr { return b.Eq(turn, b.Int(i)) })
	g, b := separated(t, m), m.Builder()
	if len(g.Edges) != 12 || len(g.Nodes[0].Loops) != 12 {
		t.Fatalf("got %d edges and %d loops, want 12 of each", len(g.Edges), len(g.Nodes[0].Loops))
	}
	for i, e := range g.Edges {
		if e.Guard != b.Eq(m.Choices[0].Expr(), b.Int(i)) || len(e.Updates) != 1 || e.Updates[0].Var != m.Vars[i] {
			t.Errorf("edge %d does not write just its own counter in its own turn", i)
		}
	}
}

func TestAChoiceThatLeavesMostOfAStepDoesNotSplitIt(t *testing.T) {
	m := counters(32, func(b *ir.Builder, turn *ir.Expr, i int) *ir.Expr { return b.Not(b.Eq(turn, b.Int(i))) })
	if g := separated(t, m); len(g.Edges) != 1 {
		t.Errorf("got %d edges, want 1", len(g.Edges))
	}
}
