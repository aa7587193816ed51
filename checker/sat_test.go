package checker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

func resultsOf(t *testing.T, m *ir.Model, p plan, jobs int) []Result {
	c := &check{ctx: t.Context(), model: m, options: Options{Jobs: jobs}, plan: p, board: newBoard(len(m.Properties))}
	c.decideAll()
	return c.results
}

// eager is the race of auto with no burst and no openings, so that any lane may win.
func eager() (p plan) {
	for _, a := range []attempt{unroll, pdr, diagrams, listMerged} {
		p.lanes = append(p.lanes, alone(a).lanes...)
	}
	return p
}

// briefly gives one attempt a little work for each group. An unrolling alone may have no end.
func briefly(t *testing.T, m *ir.Model, a attempt) []Result {
	const mostWork = 100_000
	c := &check{ctx: t.Context(), model: m, board: newBoard(len(m.Properties))}
	for _, g := range c.group(c.open(everyProperty(c.model))) {
		err := c.guarded(func(meter *limit.Meter) {
			meter.OnPoll = func() {
				if meter.Ticks() > mostWork {
					limit.Stop(errRoundOver)
				}
			}
			c.decide(&job{attempt: a, group: g, wanted: g.members}, meter)
		})
		if err != nil && !limit.IsReached(err) {
			c.giveUp(g.members, a.engine, err.Error(), true)
		}
	}
	return c.results
}

// compareWithExplicit checks a race, each method of the SAT engine alone, and listing on merged steps.
func compareWithExplicit(t *testing.T, seeds int, generate func(seed int) (*ir.Model, string)) {
	t.Parallel()
	attempts, decided := map[string]attempt{"unroll": unroll, "pdr": pdr, "merged": listMerged}, map[string]int{}
	for seed := range random.Seeds(seeds) {
		m, text := generate(seed)
		want, all := resultsOf(t, m, alone(listAll), 1), map[string][]Result{"race": resultsOf(t, m, eager(), 1+seed%4)}
		for name, a := range attempts {
			all[name] = briefly(t, m, a)
		}
		for name, results := range all {
			for i, got := range results {
				if got.Verdict == Unknown && got.Reason == "" && name != "race" {
					continue
				}
				if got.Verdict != want[i].Verdict || got.Verdict == Unknown || got.Verdict == Fails && got.Trace == nil {
					t.Fatalf("seed %d, %s: property %d is %s %s, want %s\n%s", seed, name, i, got.Verdict, got.Reason, want[i].Verdict, text)
				}
				decided[name+" "+string(got.Verdict)]++
			}
		}
	}
	for name := range attempts {
		if min(decided[name+" holds"], decided[name+" fails"]) < seeds/8 {
			t.Errorf("%s decided too little: %v", name, decided)
		}
	}
}

func TestSATAgreesOnRandomSystems(t *testing.T) {
	compareWithExplicit(t, 150, func(seed int) (*ir.Model, string) {
		m := random.Model(seed)
		g := random.Exprs{Source: random.New(seed), Builder: m.Builder(), Vars: m.Vars}
		atom := func() *ir.Formula { return ir.NewAtom(g.Condition(1)) }
		for _, f := range []*ir.Formula{logic.E(ir.Eventually, atom()), ir.NewFormula(ir.Exists, g.Path(2, atom)), logic.A(ir.Always, atom())} {
			m.Properties = append(m.Properties, ir.Property{Name: fmt.Sprint("p", len(m.Properties)), Formula: f})
		}
		return m, m.String()
	})
}

func TestMergedStepsKeepInvariantsOfRandomSystems(t *testing.T) {
	compareWithExplicit(t, 500, func(seed int) (*ir.Model, string) {
		m := random.Model(seed)
		g := random.Exprs{Source: random.New(seed), Builder: m.Builder(), Vars: m.Vars}
		m.Properties = m.Properties[:1]
		for i := range seed % 3 {
			invariant := m.Builder().Or(g.Condition(0), m.Builder().Not(g.Condition(0)))
			m.Properties = append(m.Properties, ir.Property{Name: fmt.Sprint("more", i), Formula: ir.NewAtom(invariant), Invariant: true})
		}
		return m, m.String()
	})
}

func loaded(t *testing.T, name, text string, properties ...string) (*ir.Model, string) {
	source, err := frontend.Load(t.Context(), name, []byte(text), frontend.Options{Properties: properties})
	if err != nil {
		t.Fatal(err)
	}
	return source.Model, text
}

func TestSATAgreesOnRandomPrograms(t *testing.T) {
	properties := []string{"AG !error", "EF (done & x = 2)", "AG (x = 1 -> open)", "EF aborted", "AG !(done & y > x)", "AF (done | error)"}
	compareWithExplicit(t, 60, func(seed int) (*ir.Model, string) {
		text := random.Contract(seed) + "program main { var n : 0..2 := 0; n := any; f(n); (g ++ f(1))" + []string{"", "*"}[seed%2] + " }"
		if seed%4 == 0 {
			text = strings.Replace(text, "0..2 := 1", "0..2 := any", 1)
		}
		return loaded(t, "random.pdl", text, properties[seed%5:seed%5+1+seed%2]...)
	})
}

func TestSATAgreesOnRandomContracts(t *testing.T) {
	properties := []string{"AG (x = 1 -> open)", "AG x + y < 4", "EF x = 2", "G (x = 2 -> F open)", "[g] y <= x", "AG [f(1)] x != 0", "G (open -> X x < 2)"}
	compareWithExplicit(t, 48, func(seed int) (*ir.Model, string) {
		return loaded(t, "random.pdl", random.Contract(seed), properties[seed%7], properties[(seed+1+seed/7%6)%7])
	})
}

func TestEachEngineGetsItsTurnOnOneCore(t *testing.T) {
	// Diagrams cannot factor, no unrolling ends the loop, and the SAT engine does not take the last property.
	m, _ := loaded(t, "turns.c", `unsigned a, b, steps; _Bool factored, on;
		int main() {
			a = __VERIFIER_nondet_uint(); b = __VERIFIER_nondet_uint();
			factored = a > 1 && b > 1 && a * b == 4294967291u;
			while (1) { on = !on; steps += 2; }
		}`, "AG !factored", "AG steps != 7", "AG EF on")
	report, err := Check(t.Context(), m, Options{Jobs: 1})
	if err != nil {
		t.Fatal(err)
	}
	var got []Verdict
	for _, result := range report.Results {
		got = append(got, result.Verdict)
	}
	if !slices.Equal(got, []Verdict{Fails, Holds, Holds}) {
		t.Errorf("got %v", report.Results)
	}
}

func TestEnginesThatDisagreeGiveNoVerdict(t *testing.T) {
	b := newBoard(1)
	b.post(0, Result{Verdict: Holds, Engine: "bdd"}, true)
	b.post(0, Result{Verdict: Fails, Engine: "sat"}, true)
	if got := b.results[0]; got.Verdict != Unknown || got.Reason != "internal error: the bdd and sat engines disagree" {
		t.Errorf("got %v", got)
	}
}

// With a monitor for each property, the runs of an account would never end.
func TestOneUnrollingAnswersAllThatIsAskedOfAnAccount(t *testing.T) {
	m, _ := loaded(t, "account.json", random.Account(1, 8, 12))
	results := briefly(t, m, unroll)
	for i, want := range resultsOf(t, m, alone(diagrams), 1) {
		if got := results[i]; got.Verdict != want.Verdict || got.Trace != nil && got.Trace.Lasso {
			t.Errorf("%s is %s, want %s and no loop", m.Properties[i].Name, got.Verdict, want.Verdict)
		}
	}
}

// A variable that starts with any value does not have its value at rest, even where it is dead.
func TestMergedStepsKeepWritesToVariablesThatStartWithAnyValue(t *testing.T) {
	compareWithExplicit(t, 150, func(seed int) (*ir.Model, string) {
		r, steps := random.New(seed), []string(nil)
		for range 5 {
			steps = append(steps, random.Pick(r, "x := 0", "y := 0", "x := y", "y := 1", "(z := 1)*", "(z := 0 ++ x := 0)*"))
		}
		check := random.Pick(r, "assert(x = 0)", "assert(x != 0)", "assert(y = 0)", "assert(x = y)")
		text := "var x : 0..3 := any; var y : 0..3 := any; var z : 0..1 := 0; program main { " + strings.Join(append(steps, check), "; ") + " }"
		return loaded(t, "random.pdl", text)
	})
}
