package smv

// This file brings expressions over from the draft. On the way, the arms of a case that compare one value with constants
// become a table: the engines then know that these tests exclude each other, and take an arm in one look-up.

import (
	"slices"

	"github.com/modelc/modelc/ir"
)

type copier struct {
	b      *ir.Builder // of the model
	copies []*ir.Expr  // by ID in the draft
	inRows []bool      // likewise; a tail that several cases share goes into one table only, which keeps the copy linear
}

// newCopier must come after the last expression of the draft is made.
func newCopier(draft, m *ir.Model) *copier {
	size := draft.Builder().Count()
	return &copier{m.Builder(), make([]*ir.Expr, size), make([]bool, size)}
}

// bind says what stands for a variable. It must come before any copy that meets it.
func (c *copier) bind(v *ir.Var, e *ir.Expr) { c.copies[v.Expr().ID()] = e }

func (c *copier) copy(e *ir.Expr) *ir.Expr {
	if c.copies[e.ID()] != nil {
		return c.copies[e.ID()]
	}
	var selector *ir.Expr
	var rows []ir.Case
	rest := e
	for ; rest.Op() == ir.OpIte && !c.inRows[rest.ID()]; rest = rest.Args()[2] {
		tested, keys := keysOf(rest.Args()[0])
		if tested == nil || selector != nil && tested != selector {
			break
		}
		selector, c.inRows[rest.ID()] = tested, true
		for _, key := range keys {
			rows = append(rows, ir.Case{Key: key, Value: rest.Args()[1]})
		}
	}
	if len(rows) > 1 {
		c.copies[e.ID()] = c.table(selector, rows, rest)
	} else {
		c.copies[e.ID()] = c.b.Rebuild(e, c.copy)
	}
	return c.copies[e.ID()]
}

// table copies rows of which the first that matches counts.
func (c *copier) table(selector *ir.Expr, rows []ir.Case, otherwise *ir.Expr) *ir.Expr {
	slices.SortStableFunc(rows, func(a, b ir.Case) int { return a.Key.Cmp(b.Key) })
	rows = slices.CompactFunc(rows, func(a, b ir.Case) bool { return a.Key.Eq(b.Key) })
	for i, row := range rows {
		rows[i].Value = c.copy(row.Value)
	}
	return c.b.Switch(c.copy(selector), rows, c.copy(otherwise))
}

// keysOf reads a condition as selector in {keys}. The selector is nil if it has another form, or very many keys.
func keysOf(cond *ir.Expr) (selector *ir.Expr, keys []ir.Int) {
	const mostKeys = 64
	for len(keys) < mostKeys {
		test, isLast := cond, cond.Op() != ir.OpOr
		if !isLast {
			cond, test = cond.Args()[0], cond.Args()[1]
		}
		if test.Op() != ir.OpEq || test.Args()[1].Op() != ir.OpConst || selector != nil && test.Args()[0] != selector {
			break
		}
		if selector, keys = test.Args()[0], append(keys, test.Args()[1].Value()); isLast {
			return selector, keys
		}
	}
	return nil, nil
}
