package lower_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// raise gives a lowered model its stated meaning. Its last property says that every
// reachable state has a step, that no rule leaves a range, and that a choice always has a legal value.
func raise(l *lower.Model) *ir.Model {
	m := ir.New(l.Name)
	b, s := m.Builder(), subst.New(m.Builder())
	m.Agents = l.Agents
	for i, v := range slices.Concat(l.Vars, l.Choices) {
		add := m.AddVar
		if v.IsChoice() {
			add = m.AddChoice
		}
		copied := add("", "v"+strconv.Itoa(i), v.Type)
		if s.Bind(v.Expr(), copied.Expr()); v.Init != nil {
			copied.Init = s.Apply(v.Init)
		}
		copied.Owner = v.Owner
	}
	for _, agent := range m.Agents {
		agent.Legal = b.Bool(true)
	}
	broken, breaks := m.AddVar("", "broken", ir.Bool()), b.Bool(false)
	for _, v := range l.Choices {
		legal, some := b.Bool(false), b.Bool(false)
		for _, move := range l.Moves[v] {
			for _, value := range move.Values {
				legal, some = b.Or(legal, b.And(b.Eq(s.Apply(v.Expr()), b.Const(v.Type, value)), s.Apply(move.Guard))), b.Or(some, s.Apply(move.Guard))
			}
		}
		if breaks = b.Or(breaks, b.Not(some)); v.Owner != nil {
			v.Owner.Legal = b.And(v.Owner.Legal, b.Or(legal, b.Not(some)))
		}
	}
	for i, v := range l.Vars {
		// Nature may take any rule that is enabled, or pass on to the earlier ones if one of them is.
		next, someEarlier := m.Vars[i].Expr(), b.Bool(false)
		for j, r := range l.Rules[v] {
			guard, value := s.Apply(r.Guard), s.Apply(r.Value)
			if value.Sort() == nil {
				breaks, value = b.Or(breaks, b.And(guard, b.Not(b.Within(value, v.Type.Values())))), b.Fit(v.Type, value)
			}
			takes := m.AddChoice("", fmt.Sprint("takes", i, "_", j), ir.Bool()).Expr()
			next, someEarlier = b.Ite(b.And(guard, b.Or(b.Not(someEarlier), takes)), value, next), b.Or(someEarlier, guard)
		}
		m.Vars[i].Next = next
	}
	m.Init, broken.Init, broken.Next = s.Apply(l.Init), b.Bool(false), breaks
	for _, e := range l.Fairness {
		m.Fairness = append(m.Fairness, s.Apply(e))
	}
	for _, p := range l.Properties {
		if p.Formula = logic.MapAtoms(p.Formula, s.Apply); p.Invariant { // no target has one that ignores fairness
			p.Formula, p.Invariant = logic.A(ir.Always, p.Formula), false
		}
		m.Properties = append(m.Properties, p)
	}
	m.Properties = append(m.Properties, ir.Property{Formula: ir.NewAtom(b.Not(broken.Expr())), Invariant: true})
	return m
}

func tryLower(t *testing.T, m *ir.Model, target lower.Target) (lowered *lower.Model, err error) {
	defer limit.Catch(&err)
	return lower.Lower(m, target, limit.NewMeter(t.Context(), 0)), nil
}

func verdicts(t *testing.T, m *ir.Model) (all []checker.Verdict) {
	report, err := checker.Check(t.Context(), m, checker.Options{Engine: "explicit"})
	if err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	for _, result := range report.Results {
		all = append(all, result.Verdict)
	}
	return all
}

func TestLoweringKeepsVerdicts(t *testing.T) {
	contract := func(seed int) *ir.Model {
		source, err := frontend.Load(t.Context(), "random.pdl", []byte(random.Contract(seed)), frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return source.Model
	}
	for name, kind := range map[string]struct {
		seeds    int
		generate func(int) *ir.Model
	}{"models": {250, random.Model}, "games": {120, random.Game}, "knowledge": {60, random.Observed}, "contracts": {12, contract}} {
		for _, target := range []lower.Target{{Name: "rich", Sums: true, Fairness: true, LinearTime: true, AgentLogics: true}, {Name: "poor", AgentLogics: true}} {
			t.Run(name+" "+target.Name, func(t *testing.T) {
				t.Parallel()
				compared, seeds := 0, random.Seeds(kind.seeds)
				for seed := range seeds {
					m := kind.generate(seed)
					var kept []ir.Property // some are refused only beside others
					for _, p := range m.Properties {
						more := append(slices.Clone(kept), p)
						var refusal *diag.Error
						if _, err := tryLower(t, pass.WithProperties(m, more), target); !errors.As(err, &refusal) {
							kept = more
						}
					}
					m.Properties = kept
					lowered, err := tryLower(t, m, target)
					if err != nil {
						t.Fatalf("seed %d: %v\n%s", seed, err, m)
					}
					if got, want := verdicts(t, raise(lowered)), append(verdicts(t, m), checker.Holds); !slices.Equal(got, want) {
						t.Fatalf("seed %d: got %v, want %v\n%s", seed, got, want, m)
					}
					compared += len(m.Properties)
				}
				if compared < 2*seeds {
					t.Errorf("only %d properties were compared", compared)
				}
			})
		}
	}
}
