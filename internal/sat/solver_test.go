package sat

import (
	"math"
	"slices"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
)

func TestAnswersMatchEnumeration(t *testing.T) {
	const vars = 10
	answers := map[Answer]int{}
	for seed := range random.Seeds(300) {
		r, s := random.New(seed), New(limit.NewMeter(t.Context(), 0))
		var models []int
		for range vars {
			s.NewVar()
		}
		for model := range 1 << vars {
			models = append(models, model)
		}
		holds := func(model int, l Lit) bool { return model>>l.variable()&1 != int(l&1) }
		literal := func() Lit { return Lit(r.IntN(2 * vars)) }
		for range 50 {
			clause, assumed := []Lit{literal(), literal(), literal()}, []Lit{literal(), literal()}
			models = slices.DeleteFunc(models, func(model int) bool {
				return !slices.ContainsFunc(clause, func(l Lit) bool { return holds(model, l) })
			})
			s.Add(clause...)
			if r.OneIn(8) {
				s.nextReduction = 0
			}
			found := 0
			answer := s.Solve(math.MaxInt64, assumed...)
			for v := range vars {
				if s.Value(Lit(2 * v)) {
					found |= 1 << v
				}
			}
			fits := func(model int) bool { return holds(model, assumed[0]) && holds(model, assumed[1]) }
			if answers[answer]++; (answer == Satisfiable) != slices.ContainsFunc(models, fits) || answer == Satisfiable && !(fits(found) && slices.Contains(models, found)) {
				t.Fatalf("seed %d: the answer %d is wrong", seed, answer)
			}
		}
	}
	if answers[Satisfiable] < 1000 || answers[Unsatisfiable] < 1000 {
		t.Errorf("the formulas are too one-sided: %v", answers)
	}
}

// Pigeons take thousands of conflicts, so clauses are dropped on the way.
func TestPigeonsNeedAHoleEach(t *testing.T) {
	const pigeons = 9
	s := New(limit.NewMeter(t.Context(), 0))
	lastIsShut := s.NewVar()
	var sits [pigeons][pigeons]Lit
	for p := range sits {
		for hole := range sits[p] {
			sits[p][hole] = s.NewVar()
			for other := range p {
				s.Add(sits[p][hole].Not(), sits[other][hole].Not())
			}
		}
		s.Add(slices.Clone(sits[p][:])...)
		s.Add(lastIsShut.Not(), sits[p][pigeons-1].Not())
	}
	if got := []Answer{s.Solve(100, lastIsShut), s.Solve(math.MaxInt64, lastIsShut), s.Solve(math.MaxInt64)}; !slices.Equal(got, []Answer{Unknown, Unsatisfiable, Satisfiable}) {
		t.Errorf("got %v", got)
	}
}
