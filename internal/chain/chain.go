// Package chain puts a model on a small ledger with forks. It works on the IR, and knows no source language.
// docs/chain.md gives the ledger's steps.
package chain

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// A Transaction says what one run of a model is. A run begins with the model's next step.
type Transaction struct {
	Vars    []*ir.Var // all that runs change
	Lasting []*ir.Var // those that a fork must restore from a copy; the others it sets to their initial values
	Inputs  []*ir.Var // those that each run starts with any value of
	// Restarts says that each run starts from the initial state, so that there is none after one is settled.
	// Otherwise the variables that do not last are back at their initial values after each run.
	Restarts bool
	Open     *ir.Expr // a run may start
	// Ends holds before the last step of a run. Then it is Accepted, Rejected, or if neither, in error.
	Ends, Accepted, Rejected *ir.Expr
}

// The values of the variable tx.
const (
	idle = iota
	pending
	included
	final
	reverted
	rejected
)

// Stages names where a transaction can be.
var Stages = []string{"idle", "pending", "included", "final", "reverted", "rejected"}

// The steps of the ledger. Ask runs a probe of the source, and leaves the ledger alone.
const (
	Wait = iota
	Submit
	Mine
	Sync
	Fork
	Settle
	Drop
	Ask
)

var stepNames = []string{"wait", "submit", "mine", "sync", "fork", "settle", "drop", "ask"}

// A Ledger is the part that Link adds to a model.
type Ledger struct {
	Config
	Depth *ir.Var
	Seen  []*ir.Var

	b           *ir.Builder
	tx, running *ir.Var
	step, node  *ir.Var
	between     *ir.Expr             // no run or probe is under way
	saved       map[*ir.Var]*ir.Expr // each variable of the source, before the current transaction
}

// Link adds a ledger to a model that has no properties yet.
func Link(m *ir.Model, t Transaction, config Config) *Ledger {
	l := &Ledger{Config: config, b: m.Builder(), saved: map[*ir.Var]*ir.Expr{}}
	l.declare(m)
	l.save(m, t)
	l.driveSource(m, t)
	l.driveLedger(t)
	m.Legal = l.b.And(m.Legal, l.b.Or(l.b.Not(l.between), l.enabled(m, t)))
	// A run that fails an assumption never ends, so the boundary takes the place of the source's fairness.
	m.Fairness, m.Atomic.Boundary = nil, l.between
	m.Defines = slices.DeleteFunc(m.Defines, func(d ir.Define) bool { return d.Name == "between_calls" })
	m.Defines = append(m.Defines, ir.Define{Name: "between_steps", Expr: l.between})
	return l
}

func (l *Ledger) declare(m *ir.Model) {
	add := func(component, name string, t *ir.Type) *ir.Var {
		v := m.AddVar(component, name, t)
		v.Init = l.b.Const(t, ir.Int{})
		return v
	}
	confirmations := ir.Range(num.Span(0, l.Confirmations))
	l.running = add("chain", "$executing", ir.Bool())
	l.running.Control, l.running.Auxiliary = true, true
	l.tx, l.Depth = add("chain", "tx", ir.Enum(Stages...)), add("chain", "depth", confirmations)
	for i := range l.Nodes {
		l.Seen = append(l.Seen, add("$node"+strconv.Itoa(i), "seen", confirmations))
	}
	if m.Atomic == nil {
		m.Atomic = &ir.Atomic{Boundary: l.b.Bool(true)}
	}
	l.step = m.AddChoice("chain", "$step", ir.Enum(stepNames[:Ask+min(len(m.Atomic.Probes), 1)]...))
	l.node = m.AddChoice("chain", "$node", ir.Range(num.Span(0, l.Nodes-1)))
	l.between = l.b.And(l.b.Not(l.running.Expr()), m.Atomic.Boundary)
}

func (l *Ledger) is(v *ir.Var, values ...int) *ir.Expr {
	either := l.b.Bool(false)
	for _, value := range values {
		either = l.b.Or(either, l.b.Eq(v.Expr(), l.b.Const(v.Type, num.Of(int64(value)))))
	}
	return either
}

func (l *Ledger) takes(steps ...int) *ir.Expr { return l.b.And(l.between, l.is(l.step, steps...)) }

// on returns the next value of v, which each of some steps sets and the others keep.
func (l *Ledger) on(v *ir.Var, rows map[int]*ir.Expr) *ir.Expr {
	return l.b.Ite(l.between, l.byStep(rows, v.Expr()), v.Expr())
}

func (l *Ledger) byStep(rows map[int]*ir.Expr, otherwise *ir.Expr) *ir.Expr {
	var cases []ir.Case
	for step := range Ask + 1 {
		if rows[step] != nil {
			cases = append(cases, ir.Case{Key: num.Of(int64(step)), Value: rows[step]})
		}
	}
	return l.b.Switch(l.step.Expr(), cases, otherwise)
}

func (l *Ledger) save(m *ir.Model, t Transaction) {
	b := l.b
	settled := b.And(b.Bool(t.Restarts), l.is(l.tx, idle), t.Ends, t.Accepted)
	for _, v := range t.Lasting {
		copied := m.AddVar(v.Component, "$settled_"+v.Name, v.Type)
		copied.Pos, copied.Init, copied.Next = v.Pos, v.Init, l.on(copied, map[int]*ir.Expr{Settle: v.Expr()})
		if l.saved[v] = copied.Expr(); v.Init == nil {
			m.Init = b.And(m.Init, b.Eq(copied.Expr(), v.Expr()))
		}
	}
	for _, v := range t.Vars {
		if l.saved[v] == nil {
			l.saved[v] = b.Ite(settled, v.Expr(), v.Init)
		}
	}
}

// driveSource lets the source move only inside a run or a probe, and takes it back at a fork.
func (l *Ledger) driveSource(m *ir.Model, t Transaction) {
	b := l.b
	moves, restores := b.Or(b.Not(l.between), l.is(l.step, Ask)), l.is(l.step, Fork, Drop)
	lasts := map[*ir.Var]bool{}
	for _, v := range t.Lasting {
		lasts[v] = true
	}
	for _, v := range t.Vars {
		resting := v.Expr()
		if lasts[v] {
			resting = b.Ite(restores, l.saved[v], resting)
		} else if t.Restarts {
			resting = b.Ite(restores, v.Init, resting)
		}
		if slices.Contains(t.Inputs, v) {
			resting = b.Ite(l.is(l.step, Submit), m.AddChoice(v.Component, "$input_"+v.Name, v.Type).Expr(), resting)
		}
		v.Next = b.Ite(moves, v.Next, resting)
	}
}

func (l *Ledger) driveLedger(t Transaction) {
	b, zero := l.b, l.b.Int(0)
	stage := func(value int) *ir.Expr { return b.Const(l.tx.Type, num.Of(int64(value))) }
	deeper := b.Binary(ir.OpAdd, l.Depth.Expr(), b.Int(1))
	mined := b.Fit(l.Depth.Type, deeper)
	ending := b.And(l.running.Expr(), t.Ends)

	l.running.Next = b.Ite(l.running.Expr(), b.Not(t.Ends), l.takes(Submit))
	l.tx.Next = b.Ite(ending, b.Ite(t.Accepted, stage(pending), b.Ite(t.Rejected, stage(rejected), stage(idle))), l.on(l.tx, map[int]*ir.Expr{
		Mine: b.Ite(b.Eq(deeper, b.Int(l.Confirmations)), stage(final), stage(included)), Fork: stage(reverted), Settle: stage(idle), Drop: stage(idle),
	}))
	l.Depth.Next = l.on(l.Depth, map[int]*ir.Expr{Mine: mined, Fork: zero, Settle: zero})
	for i, seen := range l.Seen {
		chosen := l.is(l.node, i)
		seen.Next = l.on(seen, map[int]*ir.Expr{Mine: b.Ite(chosen, mined, seen.Expr()), Sync: b.Ite(chosen, l.Depth.Expr(), seen.Expr()), Settle: zero})
	}
}

// enabled returns the condition under which the chosen step can be taken.
func (l *Ledger) enabled(m *ir.Model, t Transaction) *ir.Expr {
	b := l.b
	var views []ir.Case
	allDeep, allEmpty := b.Bool(true), b.Bool(true)
	for i, seen := range l.Seen {
		views = append(views, ir.Case{Key: num.Of(int64(i)), Value: seen.Expr()})
		allDeep, allEmpty = b.And(allDeep, l.is(seen, l.Confirmations)), b.And(allEmpty, l.is(seen, 0))
	}
	view := b.Switch(l.node.Expr(), views, views[len(views)-1].Value)
	upToDate := b.Eq(view, l.Depth.Expr())
	asks, moves := l.admitProbes(m)
	return b.Ite(l.is(l.step, Wait), b.Or(l.is(l.tx, idle), b.Not(moves)), b.Ite(l.is(l.step, Ask), asks, b.And(moves, l.byStep(map[int]*ir.Expr{
		Submit: b.And(l.is(l.tx, idle), t.Open),
		Mine:   b.And(l.is(l.tx, pending, included), upToDate),
		Sync:   b.Not(upToDate),
		Fork:   b.And(b.Within(l.Depth.Expr(), num.Span(1, l.Forks)), b.Eq(view, b.Int(0))),
		Settle: b.And(l.is(l.tx, final), allDeep),
	}, b.And(l.is(l.tx, reverted, rejected), allEmpty)))))
}

// admitProbes makes the source's probes start by the step Ask, and never as a transaction. They leave the source in a
// state that the ledger knows nothing of, and no property looks further, so the ledger then stands still.
// It returns the conditions that a probe is chosen, and that the ledger may move.
func (l *Ledger) admitProbes(m *ir.Model) (asks, moves *ir.Expr) {
	b := l.b
	if asks = b.Bool(false); len(m.Atomic.Probes) == 0 {
		return asks, b.Bool(true)
	}
	for _, probe := range m.Atomic.Probes {
		asks = b.Or(asks, probe.Start)
		probe.Start, probe.Strays = b.And(l.takes(Ask), probe.Start), true
	}
	m.Legal = b.And(m.Legal, b.Not(b.And(l.running.Expr(), asks)))
	asked := m.AddVar("chain", "$asked", ir.Bool())
	asked.Control, asked.Auxiliary, asked.Init, asked.Next = true, true, b.Bool(false), b.Or(asked.Expr(), l.takes(Ask))
	return asks, b.Not(asked.Expr())
}

// Stage returns the condition that the transaction is at one of Stages, or nil for another name.
func (l *Ledger) Stage(name string) *ir.Expr {
	if i := slices.Index(Stages, name); i >= 0 {
		return l.is(l.tx, i)
	}
	return nil
}

// Final returns the value of an expression for someone who waits for all confirmations.
func (l *Ledger) Final(e *ir.Expr) *ir.Expr {
	before := subst.New(l.b)
	for _, v := range ir.Support(e) {
		if l.saved[v] != nil {
			before.Bind(v.Expr(), l.saved[v])
		}
	}
	return l.b.Ite(l.is(l.tx, final), e, before.Apply(e))
}
