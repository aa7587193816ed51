package pdl

// This file says what a transaction is for a contract and for a program, and reads the names of the ledger.

import (
	"slices"

	"github.com/modelc/modelc/internal/chain"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

func isLedgerName(name string) bool { return name == "chain" || name == "final" }

func (c *compiler) refuseLedgerNames() {
	refuse := func(name string, pos diag.Pos) {
		if isLedgerName(name) {
			panic(diag.Errorf(pos, "on a chain, the name %s belongs to the ledger", name).WithHint("rename it"))
		}
	}
	for _, v := range c.file.Vars {
		refuse(v.Path[0].Name, v.Pos)
	}
	for _, p := range c.file.Programs {
		refuse(p.Name, p.Pos)
	}
}

func (c *compiler) transaction() chain.Transaction {
	b := c.b
	t := chain.Transaction{Vars: slices.DeleteFunc(slices.Clone(c.model.Vars), belongsToProperty), Restarts: c.main != nil}
	for _, a := range c.declared {
		for _, cell := range a.cells {
			if cell.Init == nil || a.owner == nil && c.main == nil {
				t.Lasting = append(t.Lasting, cell)
			}
			if cell.Init == nil && a.owner != nil {
				t.Inputs = append(t.Inputs, cell)
			}
		}
	}
	if k := c.contract; k != nil {
		t.Open, t.Ends, t.Accepted, t.Rejected = b.Not(k.failed.Expr()), k.ending, b.Not(k.undoing), c.statusIs(aborted)
		return t
	}
	t.Open, t.Ends = c.at(c.status, int(running)), b.Or(c.statusIs(finished), c.statusIs(aborted), c.statusIs(failed))
	t.Accepted, t.Rejected = c.statusIs(finished), c.statusIs(aborted)
	if c.file.Accepts != nil {
		accepts := c.in(inProperty).Condition(c.file.Accepts).Expr
		t.Accepted, t.Rejected = b.And(t.Accepted, accepts), b.Or(t.Rejected, b.And(t.Accepted, b.Not(accepts)))
	}
	return t
}

// readLedger reads chain.x or final.x. It reports false for any other place.
func (c *compiler) readLedger(place *syntax.Expr, in scope) (value, bool) {
	root := place.Root()
	if !isLedgerName(root.Name) || root == place || c.chain == nil || !in.property && !in.inModality() {
		return value{}, false
	}
	if in.afterCall || in.inModality() {
		diag.Fail(place.Pos, "a modality asks what calls would do, so %s cannot be used in it or after it", place)
	}
	rest := place.WithoutRoot()
	switch {
	case rest == nil:
	case root.Name == "final" && !isLedgerName(rest.Root().Name):
		v := c.read(rest, in)
		return value{Expr: c.ledger.Final(v.Expr), Fault: v.Fault}, true
	case root.Name == "final":
	case rest.Op == syntax.Name && c.ledger.Stage(rest.Name) != nil:
		return c.safe(c.ledger.Stage(rest.Name)), true
	case rest.Op == syntax.Name && rest.Name == "depth":
		return c.safe(c.ledger.Depth.Expr()), true
	case rest.Op == syntax.Index && rest.Args[0].Op == syntax.Name && rest.Args[0].Name == "seen":
		index, _ := c.index(rest.Args[1], len(c.ledger.Seen), in)
		return c.safe(c.load(c.ledger.Seen, []int{len(c.ledger.Seen)}, []*ir.Expr{index})), true
	}
	panic(diag.Errorf(place.Pos, "unknown name %s", place).
		WithHint("the ledger has chain.idle, .pending, .included, .final, .reverted, .rejected, .depth and .seen[i]; and final.x for each x"))
}
