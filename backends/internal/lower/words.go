package lower

// This file decides which integers are split into bits. Those that are added, compared or copied to each other
// form a group, and if one of its uses has no cases, all of them are split.

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type grouping struct {
	parent  map[*ir.Var]*ir.Var
	sources map[*ir.Expr]*ir.Var
}

func (g grouping) root(v *ir.Var) *ir.Var {
	if g.parent[v] == nil {
		return v
	}
	g.parent[v] = g.root(g.parent[v])
	return g.parent[v]
}

// source unites the integers that flow into some expressions, and returns one of them, or nil.
func (g grouping) source(operands ...*ir.Expr) (first *ir.Var) {
	for _, e := range operands {
		v, known := g.sources[e]
		if args := e.Args(); !known && e.Sort() == nil {
			if e.Op() == ir.OpSwitch {
				args = args[1:]
			}
			v = cmp.Or(e.Var(), g.source(args...))
			g.sources[e] = v
		}
		if first = cmp.Or(first, v); v != nil && g.root(v) != g.root(first) {
			g.parent[g.root(v)] = g.root(first)
		}
	}
	return first
}

// findWords returns the groups of variables and choices that are to be split.
func (l *lowerer) findWords() (groups [][]*ir.Var) {
	m, g := l.model, grouping{map[*ir.Var]*ir.Var{}, map[*ir.Expr]*ir.Var{}}
	var failed []*ir.Var
	use := func(hasCases bool, operands ...*ir.Expr) {
		if v := g.source(operands...); !hasCases {
			failed = append(failed, v)
		}
	}
	read := ir.Support(m.Roots()...)
	ir.Walk(func(e *ir.Expr) {
		switch op, args := e.Op(), e.Args(); {
		case len(args) == 0 || args[0].Sort() != nil:
		case op == ir.OpSwitch:
			use(l.cases(args[0]) != nil, args[0])
		case op == ir.OpEq || op == ir.OpLess:
			use(l.difference(e) != nil, args...)
		}
	}, m.Roots()...)
	for _, v := range m.Vars {
		if v.Expr().Sort() == nil {
			use(isShort(v) && l.stores(v) != nil, v.Expr(), v.Next)
		}
	}
	index := map[*ir.Var]int{}
	for _, v := range failed {
		if _, listed := index[g.root(v)]; !listed {
			index[g.root(v)], groups = len(groups), append(groups, nil)
		}
	}
	stays := map[*ir.Var]bool{}
	for _, agent := range m.Agents {
		for _, v := range choicesIn(agent.Legal) {
			stays[v] = true
		}
	}
	for _, v := range slices.Concat(m.Vars, slices.DeleteFunc(read, func(v *ir.Var) bool { return !v.IsChoice() })) {
		// A few values that fill no word are cheaper to pick as they are.
		isOdd := v.IsChoice() && !fillsWord(v.Type) && !choose.Exceeds([]*ir.Var{v}, maxTable)
		if i, isSplit := index[g.root(v)]; isSplit && !stays[v] && !isOdd && !(v.Type.Values().IsPoint() && isShort(v)) {
			groups[i] = append(groups[i], v)
		}
	}
	return groups
}

func fillsWord(t *ir.Type) bool { return num.Word(t.Values().Bits()).Within(t.Values()) }

// split declares the bits of a group, interleaved from the highest down. It returns what must hold of them at the start.
func (l *lowerer) split(group []*ir.Var) (initially *ir.Expr) {
	m, b := l.model, l.b
	for place := 63; place >= 0; place-- {
		for _, v := range group {
			if width, _ := v.Type.Values().Bits(); place >= width {
				continue
			}
			add := m.AddVar
			if v.IsChoice() {
				add = m.AddChoice
			}
			bit := add(v.Component, v.Name+"$"+strconv.Itoa(place), ir.Bool())
			if bit.Pos, bit.Owner, bit.Auxiliary = v.Pos, v.Owner, v.Auxiliary; v.Init != nil {
				bit.Init = b.Bool(v.Init.Value().Bit(place))
			}
			l.out.Bits[bit], l.words[v] = Bit{v, place}, slices.Insert(l.words[v], 0, bit.Expr())
		}
	}
	initially = b.Bool(true)
	for _, v := range group {
		if v.Init == nil && !v.IsChoice() {
			initially = b.And(initially, l.circuits.inType(v))
		}
	}
	return initially
}
