package lower

// This file gives every state a successor. An agent with no legal move may make any, and nature's constraint
// becomes an agent's if it can. A step that the model does not have then leads to a sink.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/sat"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// maxMoves is how many valuations of an agent's constrained choices are listed.
const maxMoves = 4096

// Nature names the agent that makes those of nature's choices that are constrained.
const Nature = "$Nature"

// sink names the variable that holds once a step was taken that the model does not have.
const sink = "$dead"

type totaller struct {
	model *ir.Model
	b     *ir.Builder
	meter *limit.Meter
	subst *subst.Substitution
	// dead holds in the sink. It is false if there is none.
	dead *ir.Expr
	// exists says that the choices that it reads, with some of the others, make a step.
	exists *ir.Expr
	lost   map[*ir.Expr]*ir.Expr
}

func choicesIn(roots ...*ir.Expr) []*ir.Var {
	choices := slices.DeleteFunc(ir.Support(roots...), func(v *ir.Var) bool { return !v.IsChoice() })
	return slices.SortedFunc(slices.Values(choices), func(a, b *ir.Var) int { return a.Index() - b.Index() })
}

// makeTotal changes m. Afterwards nature has no constraint, and that of an agent reads at most one choice and can always be met.
func makeTotal(m *ir.Model, meter *limit.Meter) *totaller {
	b := m.Builder()
	t := &totaller{model: m, b: b, meter: meter, subst: subst.New(b), dead: b.Bool(false), lost: map[*ir.Expr]*ir.Expr{}}
	shared := choicesIn(m.Legal)
	if len(shared) > 0 && !choose.Exceeds(shared, maxMoves) && !slices.ContainsFunc(shared, func(v *ir.Var) bool { return v.Owner != nil }) {
		nature := &ir.Agent{Name: Nature, Legal: m.Legal}
		for _, v := range shared {
			v.Owner = nature
		}
		m.Agents, m.Legal, shared = append(m.Agents, nature), b.Bool(true), nil
	}
	legal := m.Legal
	t.exists, m.Legal = legal, b.Bool(true)
	for _, agent := range m.Agents {
		own := choicesIn(agent.Legal)
		if choose.Exceeds(own, maxMoves) {
			legal, t.exists, agent.Legal = b.And(legal, agent.Legal), b.And(t.exists, agent.Legal), b.Bool(true)
			continue
		}
		can := t.forSome(own, agent.Legal)
		if slices.ContainsFunc(shared, func(v *ir.Var) bool { return v.Owner == agent }) {
			t.exists = b.And(t.exists, agent.Legal)
		} else {
			t.exists = b.And(t.exists, can)
		}
		legal, agent.Legal = b.And(legal, can), b.Or(agent.Legal, b.Not(can))
	}
	if !legal.IsTrue() {
		t.dead = t.addFlag(sink, b.Not(legal))
	}
	return t
}

func (t *totaller) addFlag(name string, next *ir.Expr) *ir.Expr {
	v := t.model.AddVar("", name, ir.Bool())
	v.Auxiliary, v.Init, v.Next = true, t.b.Bool(false), next
	return v.Expr()
}

func (t *totaller) with(vars []*ir.Var, values []ir.Int, e *ir.Expr) *ir.Expr {
	t.meter.Poll()
	return t.subst.With(vars, values).Apply(e)
}

// forSome says that some values of a few variables satisfy a condition. It is true outright if that is always so.
func (t *totaller) forSome(vars []*ir.Var, e *ir.Expr) *ir.Expr {
	const mostWork = 2_000_000
	some := t.b.Bool(false)
	for values := range choose.Valuations(vars) {
		some = t.b.Or(some, t.with(vars, values, e))
	}
	circuits := aig.NewBlaster(t.meter)
	counterexample := circuits.Condition(some).Not()
	for _, v := range ir.Support(some) {
		counterexample = circuits.And(counterexample, circuits.InType(v))
	}
	if solver := sat.NewCircuit(sat.New(t.meter), circuits.Graph); solver.Solve(sat.Query{Assume: []sat.Lit{solver.Lit(counterexample)}, Work: mostWork}) == sat.Unsatisfiable {
		return t.b.Bool(true)
	}
	return some
}

// hasLost says, in the sink, whether a coalition's last move had no successor at all. If it had one,
// the step that was taken was no way for the others to answer, and must count as a win.
func (t *totaller) hasLost(coalition []*ir.Agent, p ir.Property) *ir.Expr {
	others := slices.DeleteFunc(choicesIn(t.exists), func(v *ir.Var) bool { return slices.Contains(coalition, v.Owner) })
	if choose.Exceeds(others, maxMoves) {
		panic(diag.Errorf(p.Pos, "property %s has a coalition whose moves may have no successor, and its opponents have more than %d answers to list", p.Name, maxMoves).
			WithHint("modelc check decides it"))
	}
	loses := t.b.Not(t.forSome(others, t.exists))
	if t.lost[loses] == nil {
		if t.lost[loses] = loses; !loses.IsFalse() {
			t.lost[loses] = t.addFlag("$lost"+strconv.Itoa(len(t.lost)), loses)
		}
	}
	return t.lost[loses]
}

// finish makes the sink keep its state, and gives each agent one choice for all those that its constraint reads.
func (t *totaller) finish() {
	m, b, merged := t.model, t.b, subst.New(t.b)
	for _, agent := range m.Agents {
		if own := choicesIn(agent.Legal); len(own) > 1 {
			t.merge(agent, own, merged)
		}
	}
	for _, v := range m.Vars {
		v.Next = b.Ite(t.dead, v.Expr(), merged.Apply(v.Next))
	}
}

func (t *totaller) merge(agent *ir.Agent, own []*ir.Var, merged *subst.Substitution) {
	var symbols []string
	var guards []ir.Case
	tables := make([][]ir.Case, len(own))
	for values := range choose.Valuations(own) {
		guard := t.with(own, values, agent.Legal)
		if guard.IsFalse() {
			continue
		}
		key, words := num.Of(int64(len(symbols))), []string(nil)
		for i, v := range own {
			if tables[i] = append(tables[i], ir.Case{Key: key, Value: t.b.Const(v.Type, values[i])}); v.Type.Kind() != ir.KindEnum {
				words = append(words, strings.TrimPrefix(v.Name, "$"))
			}
			words = append(words, v.Type.Format(values[i]))
		}
		symbols, guards = append(symbols, strings.Join(words, " ")), append(guards, ir.Case{Key: key, Value: guard})
	}
	move := t.model.AddChoice(agent.Name, "$move", ir.Enum(symbols...))
	move.Owner, agent.Legal = agent, t.b.Switch(move.Expr(), guards, t.b.Bool(false))
	for i, v := range own {
		merged.Bind(v.Expr(), t.b.Switch(move.Expr(), tables[i], tables[i][0].Value))
	}
}
