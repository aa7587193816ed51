package pdl

// This file gives values to the variables that properties add. A binder is a probe of two steps that sets
// some of them and changes nothing else, so "for all n, φ" is [n := any] φ, and no engine needs to know more.

import (
	"strconv"

	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A snapshot holds, for old(...), the values that variables had where one modality began.
type snapshot struct {
	isUsed bool
	lasts  bool // it is read later than at the end of the modality
	copies effect
	copyOf map[*ir.Var]*ir.Var
}

// old reads an expression in the copies of a snapshot.
func (c *compiler) old(e *syntax.Expr, in scope) value {
	s, now := c.olds[e], c.in(in).Expr(e.Args[0])
	if s.copyOf == nil {
		s.copyOf = map[*ir.Var]*ir.Var{}
	}
	then := subst.New(c.b)
	for _, v := range ir.Support(now.Expr, now.Fault) {
		if belongsToProperty(v) {
			continue
		}
		if s.copyOf[v] == nil {
			c.boundCount++
			copied := c.model.AddVar(oldComponent, "$"+v.Name+"_"+strconv.Itoa(c.boundCount), v.Type)
			copied.Pos, copied.Auxiliary, copied.Init = e.Pos, true, c.zero(v.Type)
			s.copyOf[v], s.copies = copied, append(s.copies, write{copied, v.Expr()})
		}
		then.Bind(v.Expr(), s.copyOf[v].Expr())
	}
	return value{Expr: then.Apply(now.Expr), Fault: then.Apply(now.Fault)}
}

// takeAt makes a modality's first step fill the snapshot. One that does not last is cleared when
// any other run starts, so that it does not multiply the states.
func (c *compiler) takeAt(s *snapshot, probe *ir.Probe) {
	for _, w := range s.copies {
		kept := w.target.Expr()
		if !s.lasts {
			kept = c.b.Ite(c.model.Atomic.Boundary, w.target.Init, kept)
		}
		w.target.Next = c.b.Ite(probe.Start, w.value, kept)
	}
	probe.Binds = s.lasts
}

type binder struct {
	probe  *ir.Probe
	writes effect
}

// bind returns the formula that says that φ holds for some outcome of the writes.
func (c *compiler) bind(name string, writes effect, after *ir.Formula) *ir.Formula {
	probe := &ir.Probe{Name: name, Binds: true}
	c.binders = append(c.binders, binder{probe, writes})
	return ir.NewDiamond(probe, after)
}

// installBinders pauses the whole model while a binder runs.
func (c *compiler) installBinders() {
	if len(c.binders) == 0 {
		return
	}
	m, b := c.model, c.b
	if m.Atomic == nil {
		m.Atomic = &ir.Atomic{Boundary: b.Bool(true)}
	}
	symbols := []string{"none"}
	for i := range c.binders {
		symbols = append(symbols, "binder"+strconv.Itoa(i+1))
	}
	paused, which := m.Vars, ir.Enum(symbols...)
	c.binding = c.addControl("", "$binding", which)
	pick, between := m.AddChoice("", "$next_binding", which), b.And(m.Atomic.Boundary, c.at(c.binding, 0))
	goesOn := b.And(c.at(c.binding, 0), b.Or(b.Not(m.Atomic.Boundary), c.at(pick, 0)))

	c.binding.Next = b.Ite(between, pick.Expr(), c.binding.Init)
	for _, v := range paused {
		v.Next = b.Ite(goesOn, v.Next, v.Expr())
	}
	for _, probe := range m.Atomic.Runs() {
		probe.Start = b.And(goesOn, probe.Start)
	}
	for i, binder := range c.binders {
		binder.probe.Start, binder.probe.Inside = b.And(between, c.at(pick, i+1)), c.at(c.binding, i+1)
		m.Atomic.Probes = append(m.Atomic.Probes, binder.probe)
		for _, w := range binder.writes {
			w.target.Next = b.Ite(binder.probe.Start, w.value, w.target.Next)
		}
	}
	if m.Legal = b.Or(b.Not(goesOn), m.Legal); len(m.Fairness) > 0 {
		// Binding for ever must not save a state from which every run fails an assumption.
		m.Fairness = append(m.Fairness, goesOn)
	}
	for i, d := range m.Defines {
		if d.Expr == m.Atomic.Boundary {
			m.Defines[i].Expr = between
		}
	}
	m.Atomic.Boundary = between
}
