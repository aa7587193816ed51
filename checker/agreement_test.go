package checker

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/engine/explicit"
	"github.com/modelc/modelc/internal/engine/symbolic"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

type opener func(*ir.Model, *limit.Meter) engine.Space

func reference(m *ir.Model, meter *limit.Meter) engine.Space {
	return explicit.Open(m, math.MaxInt64, meter)
}

func symbolicWith(options symbolic.Options) opener {
	return func(m *ir.Model, meter *limit.Meter) engine.Space { return symbolic.Open(m, options, meter) }
}

// verdicts runs one engine on a reduced model, and validates its evidence on the original.
func verdicts(t *testing.T, original, reduced *ir.Model, open opener) (holds []bool, err error) {
	defer limit.Catch(&err)
	meter := limit.NewMeter(t.Context(), 0)
	if err := ir.Validate(reduced); err != nil {
		return nil, err
	}
	reduced = pass.LatchFairness(reduced)
	holds = make([]bool, len(reduced.Properties))
	engine.Decide(open(reduced, meter), reduced, func(i int, result engine.Result) {
		if holds[i] = result.Holds; result.Trace == nil || err != nil {
			return
		}
		var trace *ir.Trace
		if trace, err = evidence.Lift(original, reduced, result.Trace, meter); err == nil {
			err = evidence.Validate(original, original.Properties[i], result.Holds, trace)
		}
		if err == nil && solved.GameOf(trace) != nil {
			_, err = evidence.Unfold(original, trace, evidence.Budget{}, meter)
		}
		if err != nil {
			err = fmt.Errorf("property %d: %w", i, err)
		}
	})
	return holds, err
}

func TestEnginesAgreeWithAndWithoutEachPass(t *testing.T) {
	t.Run("systems", func(t *testing.T) { compareEngines(t, random.Model, 400) })
	t.Run("games", func(t *testing.T) { compareEngines(t, random.Game, 200) })
	t.Run("parity games", func(t *testing.T) { compareEngines(t, random.StarGame, 40) })
	t.Run("knowledge", func(t *testing.T) { compareEngines(t, random.Observed, 60) })
}

// In matching pennies, neither player can force a match, but together they can.
func TestAgentsChooseAtTheSameTime(t *testing.T) {
	m, err := ir.Parse("pennies.ir", []byte(`ir 1; agent a; agent b; var match : bool; init match = false;
		choice x : 0..2 by a; choice y : 0..2 by b; choice slips : bool; legal less(y, 2) by b; legal or(not(slips), eq(x, 1));
		next match = and(eq(x, y), not(slips));
		property alone = coalition(a, F(atom(match)));
		property together = coalition(a, b, X(atom(match)));
		property shuns = coalition(a, G(atom(not(match))));
		property cannot_shun = coalition(b, G(atom(not(match))));
		property nobody = coalition(X(atom(not(match))));`))
	if err != nil {
		t.Fatal(err)
	}
	for _, open := range []opener{reference, symbolicWith(symbolic.Options{})} {
		if got, err := verdicts(t, m, m, open); err != nil || !slices.Equal(got, []bool{false, true, true, false, false}) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

// Whatever a solution says, a strategy for the side that loses is never accepted.
func TestAWrongSolutionGivesNoStrategy(t *testing.T) {
	rejected := 0
	for seed := range random.Seeds(300) {
		m, r := random.Game(seed), random.New(seed)
		m.Properties = m.Properties[:2]
		report, err := Check(t.Context(), m, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range report.Results {
			if result.Trace == nil {
				continue
			}
			start, honest := result.Trace.States[0], solved.GameOf(result.Trace)
			wins, ranks := honest.Holds(honest.Formula, start), map[string]int{}
			lying := &solved.Game{Formula: honest.Formula, Holds: func(*ir.Formula, ir.Valuation) bool { return !wins }, Rank: func(state ir.Valuation) int {
				if key := evidence.Key(state); ranks[key] == 0 {
					ranks[key] = 1000 - len(ranks) - r.IntN(3)
				}
				return ranks[evidence.Key(state)]
			}}
			if _, err := evidence.Unfold(m, &ir.Trace{States: []ir.Valuation{start}, Strategies: lying}, evidence.Budget{}, limit.NewMeter(t.Context(), 0)); err == nil {
				t.Fatalf("seed %d: the loser has a strategy\n%s", seed, m)
			}
			rejected++
		}
	}
	if rejected < 300 {
		t.Errorf("only %d solutions were tried", rejected)
	}
}

func compareEngines(t *testing.T, generate func(seed int) *ir.Model, seeds int) {
	t.Parallel()
	passes := append([]pass.Pass{
		{Name: "no pass", Run: func(m *ir.Model, _ *limit.Meter) *ir.Model { return m }},
		{Name: "narrow operands", Run: pass.NarrowOperands},
		{Name: "reset dead", Run: pass.ResetDead},
		{Name: "all passes", Run: pass.Optimize},
	}, pass.Optimizations...)
	engines := map[string]opener{
		"explicit":             reference,
		"bdd":                  symbolicWith(symbolic.Options{AlwaysCollect: true, SmallestSeparated: 1}),
		"bdd with sifting":     symbolicWith(symbolic.Options{AlwaysCollect: true, OftenSift: true, ClusterSize: 4}),
		"bdd without counters": symbolicWith(symbolic.Options{MaxEdges: 1}),
		"bdd under care sets":  symbolicWith(symbolic.Options{NeverExact: true}),
	}
	seen := map[bool]int{}
	for seed := range random.Seeds(seeds) {
		m, meter := generate(seed), limit.NewMeter(t.Context(), 0)
		want, err := verdicts(t, m, m, reference)
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, m)
		}
		for _, holds := range want {
			seen[holds]++
		}
		for i, p := range passes {
			reduced := p.Run(m, meter)
			for name, open := range engines {
				if name != "explicit" && i != 0 && i != 1+seed%(len(passes)-1) {
					continue // the passes take turns with the slower engines
				}
				if got, err := verdicts(t, m, reduced, open); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
					t.Fatalf("seed %d, %s, %s: got %v, %v; want %v\n%s", seed, name, p.Name, got, err, want, m)
				}
			}
		}
	}
	if min(seen[true], seen[false])*3 < max(seen[true], seen[false]) {
		t.Errorf("the random properties are too one-sided to test much: %v", seen)
	}
}

func TestEnginesCountTheSameStates(t *testing.T) {
	for seed := range random.Seeds(300) {
		m := random.Model(seed)
		m.Vars[1].Auxiliary, m.Properties = seed%2 == 0, nil
		var counts []string
		for _, name := range ownEngines() {
			report, err := Check(t.Context(), m, Options{Engine: name, CountStates: true})
			if err != nil || report.ReachableStates == nil {
				t.Fatalf("seed %d, %s: %v, %v", seed, name, report, err)
			}
			if counts = append(counts, report.ReachableStates.String()); counts[0] != counts[len(counts)-1] {
				t.Fatalf("seed %d: %v count %v\n%s", seed, ownEngines(), counts, m)
			}
		}
	}
}
