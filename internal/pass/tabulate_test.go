package pass_test

import (
	"slices"
	"testing"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

func outcome(t *testing.T, m *ir.Model) (verdicts []checker.Verdict, states string) {
	if err := ir.Validate(m); err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	report, err := checker.Check(t.Context(), m, checker.Options{Engine: "explicit", CountStates: true})
	if err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	for _, result := range report.Results {
		verdicts = append(verdicts, result.Verdict)
	}
	return verdicts, report.ReachableStates.String()
}

func TestTabulateKeepsVerdictsAndStates(t *testing.T) {
	wallets := func(text string) *ir.Model {
		source, err := frontend.Load(t.Context(), "game.wcgs", []byte(text), frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return source.Model
	}
	sparse := wallets(`agent a wallet 100; agent b wallet 7; var debt : -500..500 = -300;
		action a.give pays 40 to b { debt := debt + 40; } action b.give pays 80 to a { debt := debt - 80; }
		property conserved : AG wallet(a) + wallet(b) = 107; property lent : <<a>> F debt = -220; property kept : <<b>> G debt < -260;`)
	models := []*ir.Model{sparse}
	for seed := range random.Seeds(100) {
		models = append(models, random.Game(seed), random.Observed(seed), random.Model(seed))
		if seed%5 == 0 {
			models = append(models, wallets(random.Wallets(seed)))
		}
	}
	compared := 0
	for _, m := range models {
		tabulated := pass.Tabulate(m, 100_000, limit.NewMeter(t.Context(), 0))
		if tabulated == nil {
			continue
		}
		compared++
		got, gotStates := outcome(t, tabulated)
		if want, wantStates := outcome(t, m); !slices.Equal(got, want) || gotStates != wantStates {
			t.Fatalf("got %v in %s states, want %v in %s\n%s", got, gotStates, want, wantStates, m)
		}
		if m == sparse && slices.ContainsFunc(tabulated.Vars, func(v *ir.Var) bool { return v.Expr().Sort() == nil }) {
			t.Errorf("an integer is left\n%s", tabulated)
		}
	}
	if compared < len(models)/2 {
		t.Errorf("only %d of %d models were tabulated", compared, len(models))
	}
}
