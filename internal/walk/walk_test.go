package walk

import (
	"errors"
	"testing"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// A walk is a path of the model, and ends early only where listing all choices finds no step either.
func TestWalksAreRunsAndStopOnlyAtDeadEnds(t *testing.T) {
	deadEnds := 0
	for seed := range random.Seeds(200) {
		m, meter := random.Model(seed), limit.NewMeter(t.Context(), 0)
		if seed%2 == 1 {
			m = random.Game(seed)
		}
		chooser := []Chooser{nil, Offer.Random}[seed/2%2]
		w := New(m, uint64(seed), meter)
		trace, err := w.Start(chooser)
		if errors.Is(err, ErrNoInitial) {
			ev := ir.NewEvaluator(m)
			for state := range choose.Valuations(m.Vars) {
				if ev.Enter(state, nil); ev.IsInitial() {
					t.Fatalf("seed %d: %v is initial", seed, state)
				}
			}
			continue
		}
		for i := 0; i < 10 && err == nil; i++ {
			_, err = w.Move(trace, nil, chooser)
		}
		if err != nil {
			deadEnds++
			choose.NewSearch(m, func() {}).Steps(Last(trace), nil, func(next ir.Valuation) bool {
				t.Fatalf("seed %d: %v, but %v follows", seed, err, next)
				return false
			})
		}
		if again, err := evidence.Lift(m, m, trace, meter); err != nil || !Same(Last(again), Last(trace)) {
			t.Fatalf("seed %d: the walk is no run: %v", seed, err)
		}
	}
	if deadEnds == 0 {
		t.Error("no model had a dead end")
	}
}

func TestOneValueAmongBillions(t *testing.T) {
	m := ir.New("needle")
	b, x, y := m.Builder(), m.AddVar("", "x", ir.Word(32, true)), m.AddChoice("", "y", ir.Word(32, true))
	m.Init = b.Eq(b.Binary(ir.OpMul, x.Expr(), b.Int(3)), b.Int(-370370367))
	m.Legal, x.Next = b.Eq(b.Binary(ir.OpAdd, x.Expr(), y.Expr()), b.Int(1)), y.Expr()
	w := New(m, 1, limit.NewMeter(t.Context(), 0))
	trace, err := w.Start(nil)
	if err == nil {
		_, err = w.Move(trace, nil, nil)
	}
	if err != nil || !Last(trace)[0].Eq(ir.IntOf(123456790)) {
		t.Fatal(trace, err)
	}
}
