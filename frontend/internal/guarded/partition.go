package guarded

// This file finds guards that exclude each other.

import (
	"slices"

	"github.com/modelc/modelc/ir"
)

// Exclusive reports whether it can show that no two guards hold together.
func (p *Prover) Exclusive(guards []*ir.Expr) bool {
	var before []*ir.Expr
	for _, guard := range guards {
		if guard.IsFalse() {
			continue
		}
		if slices.ContainsFunc(before, func(other *ir.Expr) bool { return p.fuel <= 0 || p.MayHold(guard, other) }) {
			return false
		}
		before = append(before, guard)
	}
	return true
}

// A candidate is a guard, with the constants that its conjuncts demand of variables.
type candidate struct {
	guard  *ir.Expr
	index  int
	pinned []*ir.Var
	pins   map[*ir.Var]*ir.Expr
}

// partition groups the indices of the guards that are not false into classes whose members exclude each other.
func (p *Prover) partition(guards []*ir.Expr) [][]int {
	var candidates []candidate
	for i, guard := range guards {
		if !guard.IsFalse() {
			c := candidate{guard: guard, index: i, pins: map[*ir.Var]*ir.Expr{}}
			p.pin(&c)
			candidates = append(candidates, c)
		}
	}
	return p.split(candidates)
}

// pin looks only at the top of a guard, whose parts may be shared many times over.
func (p *Prover) pin(c *candidate) {
	const mostPins = 32
	for work, steps := []*ir.Expr{c.guard}, 0; len(work) > 0 && steps < 2*mostPins; work, steps = work[1:], steps+1 {
		if work[0].Op() == ir.OpAnd {
			work = append(work, work[0].Args()...)
		} else if v, value := fixed(p.builder, work[0]); v != nil {
			c.pinned, c.pins[v] = append(c.pinned, v), value
		}
	}
}

// split spares a table the comparison of all its rows: guards that demand different values of a variable never overlap.
func (p *Prover) split(candidates []candidate) (classes [][]int) {
	if len(candidates) == 0 {
		return nil
	}
	for _, v := range candidates[0].pinned {
		var values []*ir.Expr
		byValue := map[*ir.Expr][]candidate{}
		for _, c := range candidates {
			if p.meter.Tick(); byValue[c.pins[v]] == nil {
				values = append(values, c.pins[v])
			}
			byValue[c.pins[v]] = append(byValue[c.pins[v]], c)
		}
		if len(values) == 1 || byValue[nil] != nil {
			continue
		}
		for _, value := range values {
			for i, class := range p.split(byValue[value]) {
				if i == len(classes) {
					classes = append(classes, nil)
				}
				classes[i] = append(classes[i], class...)
			}
		}
		return classes
	}
	return p.firstFit(candidates)
}

// firstFit puts each guard into the first class whose members exclude it.
func (p *Prover) firstFit(candidates []candidate) (classes [][]int) {
	var members [][]*ir.Expr
	for _, c := range candidates {
		overlaps := func(other *ir.Expr) bool { return p.fuel <= 0 || p.MayHold(c.guard, other) }
		home := 0
		for home < len(classes) && p.fuel > 0 && slices.ContainsFunc(members[home], overlaps) {
			home++
		}
		if home == len(classes) || p.fuel <= 0 {
			home, classes, members = len(classes), append(classes, nil), append(members, nil)
		}
		classes[home], members[home] = append(classes[home], c.index), append(members[home], c.guard)
	}
	return classes
}
