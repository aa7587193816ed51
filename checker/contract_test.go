package checker

import (
	"fmt"
	"slices"
	"testing"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/engine/induction"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// A callGraph gives atomic runs their meaning directly: it has the boundary states, and an edge for each whole run.
type callGraph struct {
	t      *testing.T
	model  *ir.Model
	ev     *ir.Evaluator
	states []ir.Valuation
	ids    map[string]int
	ends   []map[*ir.Probe][]int // by state and kind of run; nil is an ordinary step
}

func (g *callGraph) holds(e *ir.Expr, state ir.Valuation) bool {
	g.ev.Enter(state, nil)
	return g.ev.Holds(e)
}

func (g *callGraph) id(state ir.Valuation) int {
	key := fmt.Sprint(state)
	if _, known := g.ids[key]; !known {
		g.ids[key], g.states = len(g.states), append(g.states, state)
	}
	return g.ids[key]
}

func (g *callGraph) successors(state ir.Valuation, fixed map[*ir.Var]ir.Int) (all []ir.Valuation) {
	var open *ir.Var
	g.ev.Enter(state, func(v *ir.Var) ir.Int {
		if value, isFixed := fixed[v]; isFixed {
			return value
		}
		open = v
		return v.Type.Zero()
	})
	next := make(ir.Valuation, len(state))
	if g.ev.Step(next); open == nil {
		return []ir.Valuation{next}
	}
	for value := open.Type.Values().Lo; open.Type.Values().Has(value); value = value.Add(num.Of(1)) {
		fixed[open] = value
		all = append(all, g.successors(state, fixed)...)
	}
	delete(fixed, open)
	return all
}

func newCallGraph(t *testing.T, m *ir.Model) *callGraph {
	g := &callGraph{t: t, model: m, ev: ir.NewEvaluator(m), ids: map[string]int{}}
	var initial ir.Valuation
	for _, v := range m.Vars {
		initial = append(initial, v.Init.Value())
	}
	for from := g.id(initial); from < len(g.states); from++ {
		ends := map[*ir.Probe][]int{}
		for _, first := range g.successors(g.states[from], map[*ir.Var]ir.Int{}) {
			var kind *ir.Probe
			for _, probe := range m.Atomic.Runs() {
				if g.holds(probe.Inside, first) {
					kind = probe
				}
			}
			ends[kind] = append(ends[kind], g.finish(from, first)...)
		}
		if len(ends[nil]) == 0 {
			ends[nil] = []int{from}
		}
		g.ends = append(g.ends, ends)
	}
	return g
}

// finish returns the boundary states that a run can end in. It also checks that an undone call changes nothing.
func (g *callGraph) finish(from int, first ir.Valuation) (ends []int) {
	undoing := g.model.Defines[slices.IndexFunc(g.model.Defines, func(d ir.Define) bool { return d.Name == "undoing" })].Expr
	seen := map[string]bool{}
	for work := []ir.Valuation{first}; len(work) > 0; work = work[1:] {
		if g.holds(g.model.Atomic.Boundary, work[0]) {
			ends = append(ends, g.id(work[0]))
			continue
		}
		for _, next := range g.successors(work[0], map[*ir.Var]ir.Int{}) {
			for i, v := range g.model.Vars {
				if !v.Control && !next[i].Eq(g.states[from][i]) && g.holds(undoing, work[0]) {
					g.t.Errorf("an undone call changed %s", v.FullName())
				}
			}
			if key := fmt.Sprint(next); !seen[key] {
				seen[key], work = true, append(work, next)
			}
		}
	}
	return ends
}

// decide checks a formula in one state, on a plain model whose steps are the ordinary edges.
func (g *callGraph) decide(f *ir.Formula, start int, diamonds map[*ir.Formula][]bool) bool {
	m := ir.New("calls")
	b, widest := m.Builder(), 0
	for _, ends := range g.ends {
		widest = max(widest, len(ends[nil]))
	}
	state, pick := m.AddVar("", "state", ir.Range(num.Span(0, len(g.states)))), m.AddChoice("", "pick", ir.Range(num.Span(0, widest)))
	table := func(selector *ir.Var, size int, row func(int) *ir.Expr) *ir.Expr {
		var rows []ir.Case
		for i := range size {
			rows = append(rows, ir.Case{Key: num.Of(int64(i)), Value: row(i)})
		}
		return b.Switch(selector.Expr(), rows, row(0))
	}
	state.Init, state.Next = b.Int(start), table(state, len(g.states), func(s int) *ir.Expr {
		return table(pick, len(g.ends[s][nil]), func(i int) *ir.Expr { return b.Int(g.ends[s][nil][i]) })
	})
	var convert func(*ir.Formula) *ir.Formula
	convert = func(f *ir.Formula) *ir.Formula {
		if f.Op() == ir.Atom || f.Op() == ir.Diamond {
			return ir.NewAtom(table(state, len(g.states), func(s int) *ir.Expr {
				return b.Bool(f.Op() == ir.Atom && g.holds(f.Condition(), g.states[s]) || f.Op() == ir.Diamond && diamonds[f][s])
			}))
		}
		var args []*ir.Formula
		for _, arg := range f.Args() {
			args = append(args, convert(arg))
		}
		return ir.NewFormula(f.Op(), args...)
	}
	m.Properties = []ir.Property{{Formula: convert(f)}}
	holds, err := verdicts(g.t, m, m, reference)
	if err != nil {
		g.t.Fatal(err)
	}
	return holds[0]
}

func (g *callGraph) verdict(p ir.Property) Verdict {
	f, diamonds := p.Formula, map[*ir.Formula][]bool{}
	if p.Invariant {
		f = ir.NewFormula(ir.All, ir.NewFormula(ir.Always, f))
	}
	f.Walk(func(sub *ir.Formula) {
		if sub.Op() != ir.Diamond {
			return
		}
		var after []bool
		for s := range g.states {
			after = append(after, g.decide(sub.Args()[0], s, diamonds))
		}
		for _, ends := range g.ends {
			diamonds[sub] = append(diamonds[sub], slices.ContainsFunc(ends[sub.Probe()], func(s int) bool { return after[s] }))
		}
	})
	if g.decide(f, 0, diamonds) {
		return Holds
	}
	return Fails
}

func TestContractsMeanTheirCallGraphs(t *testing.T) {
	for seed := range random.Seeds(40) {
		text := random.Contract(seed)
		source, err := frontend.Load(t.Context(), "random.pdl", []byte(text), frontend.Options{})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		graph := newCallGraph(t, source.Model)
		var want []Verdict
		for _, p := range source.Model.Properties {
			want = append(want, graph.verdict(p))
		}
		for _, name := range ownEngines() {
			report, err := Check(t.Context(), source.Model, Options{Engine: name})
			if err != nil {
				t.Fatal(err)
			}
			for i, result := range report.Results {
				if result.Verdict != want[i] && (name != "sat" || result.Reason != induction.ErrBeyond.Error()) {
					t.Errorf("%s: %s is %s %s, want %s", name, source.Model.Properties[i].Text, result.Verdict, result.Reason, want[i])
				}
				if result.Trace != nil {
					if s := storyOf(t, source, i, result.Trace); s.Loop != nil && *s.Loop >= len(s.Steps)-1 {
						t.Errorf("%s: the loop of %s has no step", name, source.Model.Properties[i].Text)
					}
				}
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, text)
		}
	}
}

func storyOf(t *testing.T, source *frontend.Source, property int, trace *ir.Trace) *story.Story {
	told, err := source.Explain(t.Context(), property, trace, frontend.ExplainOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return told.(*story.Story)
}
