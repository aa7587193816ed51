package rm

// This file lowers the rounds. The first is a constraint on the initial state. In a later one,
// an atom's new values are functions of the old state, of what it awaits, and of its agent's choices.

import (
	"strconv"

	"github.com/modelc/modelc/frontend/internal/guarded"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// A write is what one command does to a part.
type write struct {
	part       *part
	value      *ir.Expr // of the bits that are set
	set, freed mask     // the bits that get a value, and those that get nondet
}

// guards compiles the guards of some commands, and the condition that none holds.
func (c *compiler) guards(commands []command) (guards []*ir.Expr, none *ir.Expr) {
	guards, some := make([]*ir.Expr, len(commands)), c.b.Bool(false)
	for i, command := range commands {
		if command.guard != nil {
			guards[i] = c.condition(command.guard)
			some = c.b.Or(some, guards[i])
		}
	}
	none = c.b.Not(some)
	for i := range guards {
		if guards[i] == nil {
			guards[i], none = none, c.b.Bool(false)
		}
	}
	return guards, none
}

// writes compiles the assignments of a command.
func (c *compiler) writes(command command) (writes []*write) {
	byPart := map[*part]*write{}
	assign := func(a assignment) {
		cells, bits, t := c.locate(a.target)
		for n, at := range cells {
			value, missing := c.assigned(a, at, bits, t, n), bits
			for _, own := range at.parts {
				taken := own.bits & bits
				if own.by != c.process || taken == 0 {
					continue
				}
				w := byPart[own]
				if missing &^= taken; w == nil {
					w = &write{part: own}
					byPart[own], writes = w, append(writes, w)
				}
				if (w.set|w.freed)&taken != 0 {
					diag.Fail(a.target.Pos, "this command assigns to %s twice", a.target.Text)
				}
				if value == nil {
					w.freed |= taken
				} else {
					w.value, w.set = c.overlay(at, w.value, value, taken), w.set|taken
				}
			}
			if missing != 0 {
				diag.Fail(a.target.Pos, "the atom does not control %s", a.target.Text)
			}
		}
	}
	for _, a := range command.assignments {
		if !a.forall {
			assign(a)
			continue
		}
		index := c.variable(a.target).dataType.index
		before := c.file.nodes
		for i := range index.cell.Values().All() {
			c.boundName, c.bound = a.target.args[0].Text, symbol{index, i}
			// The first value shows what the others will cost.
			if assign(a); i.IsZero() && c.file.nodes-before > maxNodes/index.count().Index() {
				diag.Fail(a.target.Pos, "written out, this forall has more than %d operators", maxNodes)
			}
		}
		c.boundName = ""
	}
	return writes
}

// assigned returns what an assignment gives to the nth cell of its target, or nil for nondet.
func (c *compiler) assigned(a assignment, at *cell, bits mask, t *dataType, n int) *ir.Expr {
	switch name, pos := a.target.Text, a.target.Pos; {
	case a.sends && t != eventType:
		diag.Fail(pos, "%s is not an event", name)
	case a.sends && c.process.read[at] == 0:
		diag.Fail(pos, "to issue %s!, the atom must read it", name)
	case a.sends:
		return c.b.Bool(true)
	case t == eventType:
		panic(diag.Errorf(pos, "an event cannot be assigned").WithHint("write %s! to issue it", name))
	case !a.target.isPrimed:
		c.warn(pos, "%s is read as %[1]s' on the left of ':='", name)
	}
	if a.value == nil {
		return nil
	}
	value := c.value(a.value, t, n)
	if t == boolType && at.dataType.kind == bitsKind {
		return c.b.Ite(value, c.b.Const(nil, bits.value()), c.b.Int(0))
	}
	return value
}

// firstRound restricts the initial states to those that an atom's init commands allow.
func (s *System) firstRound(p *process) {
	b, c := s.b, &compiler{System: s, names: p.names, process: p, isFirst: true}
	var events []*part
	for _, own := range p.controlled {
		if own.dataType == eventType {
			events = append(events, own)
		}
	}
	outcome := func(guard *ir.Expr, writes []*write) *ir.Expr {
		isSet := map[*part]bool{}
		for _, w := range writes {
			if at := w.part.cell; w.set != 0 {
				guard, isSet[w.part] = b.And(guard, b.Eq(s.overlay(at, nil, at.Expr(), w.set), w.value)), true
			}
		}
		s.file.spend(len(events), p.pos)
		for _, event := range events {
			if !isSet[event] {
				guard = b.And(guard, b.Not(event.Expr()))
			}
		}
		return guard
	}
	guards, none := c.guards(p.init)
	allowed := outcome(none, nil)
	for i, command := range p.init {
		allowed = b.Or(allowed, outcome(guards[i], c.writes(command)))
	}
	guarded.Restrict(s.Model, allowed)
}

// laterRounds gives each part that an atom controls its next value.
func (s *System) laterRounds(p *process) {
	c := &compiler{System: s, names: p.names, process: p}
	guards, none := c.guards(p.update)
	runs := s.prover.Select(append(guards, c.maySleep()), func(t *ir.Type) *ir.Var {
		return s.addChoice("$command."+strconv.Itoa(p.index), t, p.agent, p.controlled)
	})
	arms := map[*part][]guarded.Arm{}
	for i, command := range p.update {
		for _, w := range c.writes(command) {
			if !runs[i].IsFalse() {
				arms[w.part] = append(arms[w.part], guarded.Arm{When: runs[i], Value: s.result(*w)})
			}
		}
	}
	alwaysRuns := !p.isLazy && !p.isEvent && !s.prover.MayHold(none)
	for _, own := range p.controlled {
		// If every command assigns to it, the last needs no test, and an unread variable no choice.
		if all := arms[own]; alwaysRuns && len(all) == len(p.update) {
			own.next = guarded.Merge(s.b, all, all[len(all)-1].Value)
		} else {
			own.next = guarded.Merge(s.b, all, s.result(write{part: own}))
		}
	}
}

// maySleep returns the condition under which an atom may run the empty command although another is enabled.
func (c *compiler) maySleep() *ir.Expr {
	p := c.process
	if !p.isEvent {
		return c.b.Bool(p.isLazy)
	}
	var events []*ir.Expr
	for _, at := range p.awaitedCells {
		if p.listensTo(at) {
			events = append(events, c.fresh(at, 1))
		}
	}
	if events == nil {
		diag.Fail(p.pos, "an event atom must both read and await some event")
	}
	return c.b.Not(c.b.Or(events...))
}

// result returns a part's value after a command. What is not assigned stays only if the atom reads it.
func (s *System) result(w write) *ir.Expr {
	own := w.part
	if own.dataType == eventType {
		return s.b.Bool(w.set != 0)
	}
	kept := own.bits & own.by.read[own.cell] &^ (w.set | w.freed)
	value, free := s.overlay(own.cell, w.value, own.Expr(), kept), own.bits&^(w.set|kept)
	if free != 0 && own.free == nil {
		name := "$next." + own.FullName()
		if len(own.parts) > 1 {
			name += "." + strconv.FormatUint(uint64(own.bits), 10)
		}
		own.free = s.addChoice(name, own.Type, own.by.agent, []*part{own}).Expr()
	}
	return s.overlay(own.cell, value, own.free, free)
}

// next returns the new value of a cell, from the atoms that control the given bits. An external one is nature's choice.
func (s *System) next(at *cell, bits mask) (value *ir.Expr) {
	if at.parts == nil {
		if at.chosen == nil {
			own := &part{cell: at}
			own.next = s.addChoice("$next."+at.FullName(), at.Type, nil, []*part{own}).Expr()
			at.chosen = own.next
		}
		return at.chosen
	}
	for _, own := range at.parts {
		if own.bits&bits != 0 {
			value = s.overlay(at, value, own.next, own.bits)
		}
	}
	return value
}
