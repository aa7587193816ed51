package aig

import (
	"fmt"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

func TestCircuitsComputeWhatTheEvaluatorDoes(t *testing.T) {
	for seed := range random.Seeds(1500) {
		m, r := ir.New("wide"), random.New(seed)
		for i := range 3 {
			m.AddVar("", fmt.Sprint("v", i), random.Pick(r, ir.Word(random.Pick(r, 1, 5, 8, 32, 64), r.OneIn(2)), ir.Range(num.Span(-7, 300))))
		}
		e := random.Exprs{Source: r, Builder: m.Builder(), Vars: m.Vars}.Integer(3)
		b, ev := NewBlaster(limit.NewMeter(t.Context(), 0)), ir.NewEvaluator(m)
		natural, _ := e.Bounds().Bits()
		words := []Word{b.Bits(e, 1+r.IntN(natural)), b.Bits(e, natural+2)}
		for _, v := range m.Vars {
			b.Inputs(v)
		}
		for range 8 {
			nodes := make([]bool, b.Len())
			value := func(l Lit) bool { return nodes[l.Node()] != l.IsNegated() }
			var state ir.Valuation
			for i, v := range m.Vars {
				state = append(state, r.Value(v.Type))
				for bit, input := range b.Inputs(v) {
					nodes[input.Node()] = state[i].Bit(bit)
				}
			}
			for n := range nodes {
				if x, y, isGate := b.Operands(Lit(2 * n)); isGate {
					nodes[n] = value(x) && value(y)
				}
			}
			ev.Enter(state, nil)
			want := ev.Value(e)
			ok := e.Bounds().Has(want)
			for _, word := range words {
				for bit, l := range word {
					ok = ok && value(l) == want.Bit(bit)
				}
			}
			if !ok {
				m.Vars[0].Next = e
				t.Fatalf("seed %d: in %v the circuit or the bounds %v miss the value %v of next v0\n%s", seed, state, e.Bounds(), want, m)
			}
		}
	}
}
