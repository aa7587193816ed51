package bdd

import (
	"math/big"
	"slices"
)

// An Assignment gives each variable a value.
type Assignment []bool

// levels returns those of some variables, from the root down.
func (m *Manager) levels(vars []Var) []Var {
	levels := make([]Var, len(vars))
	for i, v := range vars {
		levels[i] = m.Level(v)
	}
	slices.Sort(levels)
	return slices.Compact(levels)
}

// Cube returns the conjunction of some variables.
func (m *Manager) Cube(vars []Var) Ref {
	cube := True
	for _, level := range slices.Backward(m.levels(vars)) {
		cube = m.branch(level, False, cube)
	}
	return m.Keep(cube)
}

// Minterm returns the function that gives the variables their values in a.
func (m *Manager) Minterm(vars []Var, a Assignment) Ref {
	f := True
	for _, level := range slices.Backward(m.levels(vars)) {
		if a[m.varAt.of(level)] {
			f = m.branch(level, False, f)
		} else {
			f = m.branch(level, f, False)
		}
	}
	return m.Keep(f)
}

// Pick returns the least assignment to so many variables that satisfies f, which must not be False.
func (m *Manager) Pick(f Ref, vars int) Assignment {
	if f == False {
		panic("bdd: nothing to pick")
	}
	a := make(Assignment, vars)
	for f != True {
		v := m.top(f)
		lo, hi := m.cofactors(f, v)
		if f = lo; lo == False {
			a[m.varAt.of(v)], f = true, hi
		}
	}
	return a
}

// Eval returns f's value under an assignment.
func (m *Manager) Eval(f Ref, a Assignment) bool {
	for f > True {
		v := m.top(f)
		lo, hi := m.cofactors(f, v)
		if f = lo; a[m.varAt.of(v)] {
			f = hi
		}
	}
	return f == True
}

// Top returns the first variable of f, which must not be constant, and what f is where that is false and true.
func (m *Manager) Top(f Ref) (v Var, lo, hi Ref) {
	lo, hi = m.cofactors(f, m.top(f))
	return m.varAt.of(m.top(f)), lo, hi
}

// Size returns the number of f's inner nodes.
func (m *Manager) Size(f Ref) int {
	size := 0
	m.newEpoch()
	m.visit(f, func(Var) { size++ })
	return size
}

// Support returns the variables that f depends on, in increasing order.
func (m *Manager) Support(f Ref) []Var {
	var vars []Var
	var recent [256]Var // levels plus one, which spares the sort most repeats
	m.newEpoch()
	m.visit(f, func(level Var) {
		if seen := &recent[uint8(level)]; *seen != level+1 {
			*seen, vars = level+1, append(vars, m.varAt.of(level))
		}
	})
	slices.Sort(vars)
	return slices.Compact(vars)
}

// Count returns how many assignments to so many variables satisfy f, which depends on no others.
func (m *Manager) Count(f Ref, vars int) *big.Int {
	memo := map[Ref]*big.Int{False: new(big.Int), True: new(big.Int).Lsh(big.NewInt(1), uint(vars))}
	var count func(Ref) *big.Int
	count = func(f Ref) *big.Int {
		if memo[f] == nil {
			m.tick()
			lo, hi := m.cofactors(f, m.top(f))
			sum := new(big.Int).Add(count(lo), count(hi))
			memo[f] = sum.Rsh(sum, 1)
		}
		return memo[f]
	}
	return count(f)
}
