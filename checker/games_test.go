package checker

import (
	"slices"
	"testing"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/engine/symbolic"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// explained returns the verdicts on a text, whose strategies and punishments must all pass validation.
func explained(t *testing.T, name, text string, reading frontend.Options, options Options) (verdicts []Verdict) {
	t.Helper()
	source, err := frontend.Load(t.Context(), name, []byte(text), reading)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	report, err := Check(t.Context(), source.Model, options)
	if err != nil || len(report.Warnings) > 0 {
		t.Fatalf("%+v: %v, %v\n%s", options, err, report, text)
	}
	for i, result := range report.Results {
		if result.Trace != nil {
			_, err = source.Explain(t.Context(), i, result.Trace, frontend.ExplainOptions{})
		}
		if verdicts = append(verdicts, result.Verdict); err != nil || result.Verdict == Unknown {
			t.Fatalf("%+v, property %d: %v %s\n%s", options, i, err, result.Reason, text)
		}
	}
	return verdicts
}

// requireBalance fails if the verdicts are too one-sided to test much.
func requireBalance(t *testing.T, verdicts []Verdict) {
	t.Helper()
	counts := map[Verdict]int{}
	for _, verdict := range verdicts {
		counts[verdict]++
	}
	if 5*min(counts[Holds], counts[Fails]) < len(verdicts) {
		t.Errorf("the verdicts are one-sided: %v", counts)
	}
}

func TestWalletGamesAgreeAcrossEnginesAndAbstraction(t *testing.T) {
	t.Parallel()
	var all []Verdict
	for seed := range random.Seeds(100) {
		text, reading := random.Wallets(seed), frontend.Options{WalletGuard: []string{"entry", "step"}[seed%2]}
		want := explained(t, "random.wcgs", text, reading, Options{Engine: "explicit"})
		for _, options := range []Options{{Engine: "bdd"}, {Abstract: true}} {
			if got := explained(t, "random.wcgs", text, reading, options); !slices.Equal(got, want) {
				t.Fatalf("seed %d, %+v: got %v, want %v\n%s", seed, options, got, want, text)
			}
		}
		all = append(all, want...)
	}
	requireBalance(t, all)
}

func TestEquilibriaAgreeAcrossEnginesAndEncodings(t *testing.T) {
	t.Parallel()
	var all []Verdict
	for seed := range random.Seeds(200) {
		text := random.SRML(seed, 2+seed%3)
		want := explained(t, "random.srml", text, frontend.Options{}, Options{Engine: "explicit"})
		for _, encoding := range []string{"polynomial", "naive"} {
			if got := explained(t, "random.srml", text, frontend.Options{Encoding: encoding}, Options{Engine: "bdd"}); !slices.Equal(got, want) {
				t.Fatalf("seed %d, %s: got %v, want %v\n%s", seed, encoding, got, want, text)
			}
		}
		all = append(all, want...)
	}
	requireBalance(t, all)
}

func TestAGameAndItsBooleanGameHaveTheSameEquilibria(t *testing.T) {
	t.Parallel()
	for seed := range random.Seeds(60) {
		text, reading := random.SRML(seed, 2+seed%2), frontend.Options{}
		if seed%3 > 0 {
			reading.Only = [][]string{{"p2_e"}, {"p2_a"}}[seed%3-1]
		}
		want := explained(t, "random.srml", text, reading, Options{})
		if seed%3 > 0 {
			reading.Encoding = "nonempty"
		}
		free, err := frontend.View(t.Context(), "random.srml", []byte(text), reading, "ibg")
		if err != nil {
			t.Fatal(err)
		}
		if got := explained(t, "random.ibg", free, frontend.Options{}, Options{}); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v\n%s\n%s", seed, got, want, text, free)
		}
	}
}

// A path formula p is written as p | (p & G F q), which takes it through automata and parity games.
func TestParityGamesAgreeWithATL(t *testing.T) {
	t.Parallel()
	for seed := range random.Seeds(150) {
		m := random.EndlessGame(seed)
		want, err := verdicts(t, m, m, reference)
		if err != nil {
			t.Fatal(err)
		}
		g := random.Exprs{Source: random.New(seed), Builder: m.Builder(), Vars: m.Vars}
		for i, p := range m.Properties {
			m.Properties[i].Formula = logic.Map(p.Formula, func(f *ir.Formula, args []*ir.Formula) *ir.Formula {
				if f.Op() == ir.Coalition {
					recurs := ir.NewFormula(ir.Always, ir.NewFormula(ir.Eventually, ir.NewAtom(g.Condition(0))))
					args[0] = ir.NewFormula(ir.Or, args[0], ir.NewFormula(ir.And, args[0], recurs))
				}
				return logic.Rebuild(f, args)
			})
		}
		for _, open := range []opener{reference, symbolicWith(symbolic.Options{})} {
			if got, err := verdicts(t, m, m, open); err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d: got %v, %v; want %v\n%s", seed, got, err, want, m)
			}
		}
	}
}
