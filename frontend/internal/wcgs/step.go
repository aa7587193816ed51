package wcgs

// This file puts the moves together into one step.

import (
	"fmt"

	"github.com/modelc/modelc/ir"
)

// An option is an effect that is tried where a condition holds.
type option struct {
	when *ir.Expr
	effect
	move *move // nil for the tick
}

// try runs the option whose condition holds, if there is one, and undoes it if it fails.
func (r *run) try(options []option) {
	type write struct {
		cell
		value *ir.Expr
	}
	var writes []write
	now := r.now()
	for _, o := range options {
		stands := r.b.And(o.when, now(o.succeeds))
		if m := o.move; m != nil {
			m.stands, m.paid = r.b.Or(m.stands, stands), r.b.Ite(stands, now(m.amount), m.paid)
		}
		for _, v := range o.written {
			writes = append(writes, write{cell{stands, v}, now(o.values[v])})
		}
	}
	for _, w := range writes {
		r.store(w.when, w.Var, w.value)
	}
}

func (g *Game) options(p *player, runs *ir.Expr) (options []option) {
	for i, m := range p.moves {
		options = append(options, option{g.b.And(runs, g.picks(p, i+1)), m.effect, m})
	}
	return options
}

func (g *Game) addStep(f *file) {
	always, step := g.b.Bool(true), g.newRun(f.start)
	for _, p := range g.players {
		if p.choice != nil {
			g.active = append(g.active, p)
		}
	}
	if f.anyOrder && len(g.active) > 1 {
		step.pos = f.orderAt
		g.runInAnyOrder(step)
	} else {
		for _, p := range g.active {
			step.pos = p.wallet.Pos
			step.try(g.options(p, always))
		}
	}
	if f.tick != nil {
		g.context = context{before: f.tick.order, inBlock: true}
		tick := g.newRun(f.tick.pos)
		tick.block(always, f.tick.body)
		step.try([]option{{always, tick.effect, nil}})
	}
	for _, v := range step.written {
		v.Next = step.values[v]
	}
}

// runInAnyOrder lets nature name, turn by turn, who runs next. If that player is idle or has run, the first one that waits does.
// So nature needs no constraint, and is asked only while several wait.
func (g *Game) runInAnyOrder(step *run) {
	b := g.b
	g.Scope.Spend(10*len(g.active)*len(g.active), step.pos)
	var names []string
	var waits []*ir.Expr
	for _, p := range g.active {
		names, waits = append(names, p.Name), append(waits, b.Not(g.picks(p, 0)))
	}
	who := ir.Enum(names...)
	for turn := range g.active {
		named := b.Const(who, integer(0))
		if turn < len(g.active)-1 {
			named = g.Model.AddChoice("", fmt.Sprint("$turn", turn+1), who).Expr()
		}
		some, several, namedWaits := b.Bool(false), b.Bool(false), b.Bool(false)
		var isFirst, isNamed []*ir.Expr
		for i, wait := range waits {
			isFirst, isNamed = append(isFirst, b.And(wait, b.Not(some))), append(isNamed, b.And(wait, b.Eq(named, b.Const(who, integer(i)))))
			some, several, namedWaits = b.Or(some, wait), b.Or(several, b.And(some, wait)), b.Or(namedWaits, isNamed[i])
		}
		var options []option
		runs := make([]*ir.Expr, len(waits))
		for i, p := range g.active {
			runs[i] = b.Ite(b.And(several, namedWaits), isNamed[i], isFirst[i])
			waits[i], options = b.And(waits[i], b.Not(runs[i])), append(options, g.options(p, runs[i])...)
		}
		step.try(options)
		g.turns = append(g.turns, runs)
	}
}
