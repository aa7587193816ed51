package sat

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
)

func TestAnswersAndCoresMatchEnumeration(t *testing.T) {
	const vars = 10
	answers, shrunk := map[Answer]int{}, 0
	for seed := range random.Seeds(300) {
		r, s := random.New(seed), New(limit.NewMeter(t.Context(), 0))
		var models []int
		for range vars {
			s.NewVar()
		}
		for model := range 1 << vars {
			models = append(models, model)
		}
		literals := func(count int) (some []Lit) {
			for range count {
				some = append(some, Lit(r.IntN(2*vars)))
			}
			return some
		}
		meets := func(model int, clause ...Lit) bool {
			return slices.ContainsFunc(clause, func(l Lit) bool { return model>>l.variable()&1 != int(l&1) })
		}
		for range 50 {
			clause, q := literals(2+min(r.IntN(8), 1)), Query{Assume: literals(r.IntN(4)), OneOf: literals(r.IntN(3))}
			models = slices.DeleteFunc(models, func(model int) bool { return !meets(model, clause...) })
			s.Add(clause...)
			if r.OneIn(8) {
				s.nextReduction = 0
			}
			fits := func(model int) bool {
				return (q.OneOf == nil || meets(model, q.OneOf...)) && !slices.ContainsFunc(q.Assume, func(l Lit) bool { return !meets(model, l) })
			}
			answer, found, assumed := s.Solve(q), 0, len(q.Assume)
			for v := range vars {
				if s.Value(Lit(2 * v)) {
					found |= 1 << v
				}
			}
			if answers[answer]++; answer == Unsatisfiable {
				q.Assume = slices.DeleteFunc(q.Assume, func(l Lit) bool { return !s.Needed(l) })
				shrunk += min(assumed-len(q.Assume), len(models), 1)
			}
			if (answer == Satisfiable) != slices.ContainsFunc(models, fits) || answer == Satisfiable && !(fits(found) && slices.Contains(models, found)) {
				t.Fatalf("seed %d: the answer %d is wrong, or its model or core", seed, answer)
			}
		}
	}
	if min(answers[Satisfiable], answers[Unsatisfiable], shrunk) < 1000 {
		t.Errorf("the formulas are too one-sided: %v, with %d smaller cores", answers, shrunk)
	}
}

// Pigeons take thousands of conflicts, so clauses are dropped on the way.
func TestPigeonsNeedAHoleEach(t *testing.T) {
	const pigeons = 9
	s := New(limit.NewMeter(t.Context(), 0))
	lastIsShut := []Lit{s.NewVar()}
	var sits [pigeons][pigeons]Lit
	for p := range sits {
		for hole := range sits[p] {
			sits[p][hole] = s.NewVar()
			for other := range p {
				s.Add(sits[p][hole].Not(), sits[other][hole].Not())
			}
		}
		s.Add(slices.Clone(sits[p][:])...)
		s.Add(lastIsShut[0].Not(), sits[p][pigeons-1].Not())
	}
	got := []Answer{s.Solve(Query{Assume: lastIsShut, Work: 1000}), s.Solve(Query{Assume: lastIsShut}), s.Solve(Query{})}
	if !slices.Equal(got, []Answer{Unknown, Unsatisfiable, Satisfiable}) {
		t.Errorf("got %v", got)
	}
}

func TestAnswersMatchCaDiCaL(t *testing.T) {
	if _, err := exec.LookPath("cadical"); err != nil {
		t.Skip("cadical is not on the PATH")
	}
	const vars, clauses, rounds = 170, 730, 3 // near the threshold, where formulas are hardest
	answers := map[Answer]int{}
	for seed := range random.Seeds(12) {
		r, s := random.New(seed), New(limit.NewMeter(t.Context(), 0))
		for range vars {
			s.NewVar()
		}
		literal := func() Lit { return Lit(r.IntN(2 * vars)) }
		var given [][]Lit
		for round := range rounds {
			for len(given) < clauses-30*(rounds-1-round) {
				given = append(given, []Lit{literal(), literal(), literal()})
				s.Add(slices.Clone(given[len(given)-1])...)
			}
			q := Query{Assume: []Lit{literal()}, OneOf: []Lit{literal(), literal()}}
			all, got := append(slices.Clone(given), q.Assume, q.OneOf), s.Solve(q)
			isFalse := func(clause []Lit) bool { return !slices.ContainsFunc(clause, s.Value) }
			if answers[got]++; got != askCaDiCaL(vars, all) || got == Satisfiable && slices.ContainsFunc(all, isFalse) {
				t.Fatalf("seed %d, round %d: the answer %d is wrong", seed, round, got)
			}
		}
	}
	if min(answers[Satisfiable], answers[Unsatisfiable]) < 6 {
		t.Errorf("the formulas are too one-sided: %v", answers)
	}
}

func askCaDiCaL(vars int, clauses [][]Lit) Answer {
	var text strings.Builder
	fmt.Fprintln(&text, "p cnf", vars, len(clauses))
	for _, clause := range clauses {
		for _, l := range clause {
			fmt.Fprint(&text, (l.variable()+1)*(1-2*int(l&1)), " ")
		}
		text.WriteString("0\n")
	}
	command := exec.Command("cadical", "-q", "-n")
	command.Stdin = strings.NewReader(text.String())
	command.Run() // its status is its answer
	return map[int]Answer{10: Satisfiable, 20: Unsatisfiable}[command.ProcessState.ExitCode()]
}

func TestASearchInAConeAgreesWithOneEverywhere(t *testing.T) {
	answers := map[Answer]int{}
	for seed := range random.Seeds(60) {
		r, meter, g := random.New(seed), limit.NewMeter(t.Context(), 0), aig.NewGraph()
		var gates []aig.Lit
		for range 14 {
			gates = append(gates, g.NewInput())
		}
		pick := func() aig.Lit { return random.Pick(r, gates...) ^ aig.Lit(r.IntN(2)) }
		for range 200 {
			gates = append(gates, random.Pick(r, g.And, g.Xor, func(a, b aig.Lit) aig.Lit { return g.Ite(pick(), a, b) })(pick(), pick()))
		}
		restricted, whole := NewCircuit(New(meter), g), NewCircuit(New(meter), g)
		for range 50 {
			var wanted []aig.Lit
			var inCone, everywhere Query
			restricted.Restrict()
			for i := range 2 + r.IntN(12) {
				wanted = append(wanted, pick())
				inCone.Assume, everywhere.Assume = append(inCone.Assume, restricted.Lit(wanted[i])), append(everywhere.Assume, whole.Lit(wanted[i]))
				restricted.AdmitCone(inCone.Assume[i])
			}
			got, value := restricted.Solve(inCone), restricted.Model()
			if answers[got]++; got != whole.Solve(everywhere) || got == Satisfiable && slices.ContainsFunc(wanted, func(l aig.Lit) bool { return !value(l) }) {
				t.Fatalf("seed %d: the answer %d is wrong", seed, got)
			}
		}
	}
	if min(answers[Satisfiable], answers[Unsatisfiable]) < 500 {
		t.Errorf("the queries are too one-sided: %v", answers)
	}
}
