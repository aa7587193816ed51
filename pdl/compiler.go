package pdl

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/chain"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// maxNodes bounds a model's expressions, which writes to large arrays multiply.
const maxNodes = 10_000_000

// An outcome is a value of the status variable: whether the run goes on, and if not, why.
type outcome int

const (
	running outcome = iota
	finished
	failed
	aborted
	blocked // an assumption failed
)

type compiler struct {
	file  *syntax.File
	model *ir.Model
	b     *ir.Builder
	meter *limit.Meter

	routines   []*routine // in source order, then the modalities
	byName     map[string]*routine
	calleesUp  []*routine // each after all that it calls
	modalities map[*syntax.Stmt]*routine
	main       *routine // nil in a contract

	byText map[string]*routine // the modalities that properties can share

	arrays     map[string]*array // by full key: f.a[].x
	declared   []*array
	cells      int
	enums      map[string]*ir.Type // by their text
	symbols    map[string]*ir.Expr
	anyChoices map[*ir.Var]*ir.Var

	hazards  []hazard // of the step that is being compiled
	status   *ir.Var
	outcomes map[outcome]bool // those that some step can lead to
	tables   map[*ir.Var][]table
	contract *contract     // nil in a program
	chain    *chain.Config // nil if the model is not on a chain
	ledger   *chain.Ledger

	boundNames                       map[*syntax.Expr]*ir.Expr  // the variable of a name, or of a quantifier that has a binder
	snapshots                        map[*syntax.Expr]*snapshot // by modality
	olds                             map[*syntax.Expr]*snapshot
	bound                            [][]boundVar // by property
	binders                          []binder
	binding                          *ir.Var // the binder that is running, if there are any
	boundCount, references, resolved int     // of added variables, of uses of them, and of operators

	warnings []string
}

// A table gives a variable's next value at the locations of one program counter that write it.
type table struct {
	counter *ir.Var
	rows    []ir.Case
}

func newCompiler(file *syntax.File, m *ir.Model, meter *limit.Meter) *compiler {
	return &compiler{
		file: file, model: m, b: m.Builder(), meter: meter,
		byName: map[string]*routine{}, modalities: map[*syntax.Stmt]*routine{},
		byText: map[string]*routine{}, boundNames: map[*syntax.Expr]*ir.Expr{}, snapshots: map[*syntax.Expr]*snapshot{}, olds: map[*syntax.Expr]*snapshot{},
		arrays: map[string]*array{}, enums: map[string]*ir.Type{}, symbols: map[string]*ir.Expr{},
		anyChoices: map[*ir.Var]*ir.Var{}, outcomes: map[outcome]bool{}, tables: map[*ir.Var][]table{},
	}
}

func (c *compiler) compile() {
	if len(c.file.Programs) == 0 {
		diag.Fail(c.file.Source.Start(), "the file has no program")
	}
	if c.chain != nil {
		c.refuseLedgerNames()
	}
	c.findRoutines()
	formulas := make([]*syntax.Expr, len(c.file.Properties))
	for i, p := range c.file.Properties {
		c.bound = append(c.bound, nil)
		formulas[i] = c.resolve(p.Formula, setting{stance: universal})
	}
	c.orderCalls()
	// Control comes first: the order of declaration is the order that NuSMV starts with.
	if c.main == nil {
		c.declareContract()
	} else {
		c.status = c.addControl("", "$status", ir.Enum("active", "finished", "failed", "abandoned", "blocked"))
	}
	for _, r := range c.routines {
		c.layOut(r)
	}
	c.declareVariables()
	for _, r := range c.calleesUp {
		c.compileSteps(r)
	}
	if c.main == nil {
		c.finishContract()
	} else {
		c.finishProgram()
	}
	if c.chain != nil {
		c.ledger = chain.Link(c.model, c.transaction(), *c.chain)
	}
	for i, p := range c.file.Properties {
		c.model.Properties = append(c.model.Properties, c.property(p, formulas[i]))
	}
	c.installBinders()
}

func (c *compiler) addControl(component, name string, t *ir.Type) *ir.Var {
	v := c.model.AddVar(component, name, t)
	v.Control, v.Auxiliary, v.Init = true, true, c.code(v, 0)
	return v
}

// code returns the value of an enumerated variable that has the given index.
func (c *compiler) code(v *ir.Var, index int) *ir.Expr {
	return c.b.Const(v.Type, num.Of(int64(index)))
}

func (c *compiler) at(v *ir.Var, index int) *ir.Expr { return c.b.Eq(v.Expr(), c.code(v, index)) }

// statusIs is false outright if no step leads to the outcome.
func (c *compiler) statusIs(o outcome) *ir.Expr {
	return c.b.And(c.b.Bool(c.outcomes[o]), c.at(c.status, int(o)))
}

// hazard notes what a fault means, for the story of a trace, and returns it.
func (c *compiler) hazard(when *ir.Expr, what string) *ir.Expr {
	if !when.IsFalse() {
		c.hazards = append(c.hazards, hazard{when, what})
	}
	return when
}

// record notes what the step at one location writes.
func (c *compiler) record(counter *ir.Var, location int, writes effect) {
	for _, w := range writes {
		tables := c.tables[w.target]
		if len(tables) == 0 || tables[len(tables)-1].counter != counter {
			tables = append(tables, table{counter: counter})
		}
		last := &tables[len(tables)-1]
		last.rows = append(last.rows, ir.Case{Key: num.Of(int64(location)), Value: w.value})
		c.tables[w.target] = tables
	}
}

// applyTables sets every variable's next value. Callees come first in each chain of tables, so
// the rows of a caller, which is then waiting, never hide those of the routine that is running.
func (c *compiler) applyTables() {
	selectors := c.selectors()
	for _, v := range c.model.Vars {
		for _, t := range slices.Backward(c.tables[v]) {
			v.Next = c.b.Switch(cmp.Or(selectors[t.counter], t.counter.Expr()), t.rows, v.Next)
		}
	}
}

// selectors returns for each counter a value that is idle unless the routine has been called. In reachable
// states that is the counter itself. In the others it keeps unrelated routines from running at once,
// which makes the backward steps of NuSMV and its like many times cheaper.
func (c *compiler) selectors() map[*ir.Var]*ir.Expr {
	b, selectors, called := c.b, map[*ir.Var]*ir.Expr{}, map[*routine]*ir.Expr{}
	if k := c.contract; k != nil {
		for i, r := range k.runs {
			called[r] = c.at(k.call, i+1)
		}
	}
	for _, r := range slices.Backward(c.calleesUp) {
		selector := r.counter.Expr()
		if called[r] != nil && r != c.main {
			selector = b.Ite(called[r], selector, c.code(r.counter, idle))
			c.model.Defines = append(c.model.Defines, ir.Define{Component: r.Name, Name: "$at", Expr: selector})
		}
		selectors[r.counter] = selector
		waits := map[*routine][]ir.Case{}
		for i, l := range r.locations {
			waits[l.callee] = append(waits[l.callee], ir.Case{Key: num.Of(int64(firstLocation + i)), Value: b.Bool(true)})
		}
		for _, callee := range r.callees {
			if rows := waits[callee]; rows != nil {
				called[callee] = b.Or(cmp.Or(called[callee], b.Bool(false)), b.Switch(selector, rows, b.Bool(false)))
				delete(waits, callee)
			}
		}
	}
	return selectors
}

func (c *compiler) finishProgram() {
	c.applyTables()
	c.main.counter.Init = c.code(c.main.counter, c.main.entry())
	c.model.Defines = append(c.model.Defines, []ir.Define{
		{Name: "done", Expr: c.at(c.status, int(finished))},
		{Name: "error", Expr: c.at(c.status, int(failed))},
		{Name: "aborted", Expr: c.at(c.status, int(aborted))},
	}...)
	if c.outcomes[blocked] {
		c.model.Fairness = []*ir.Expr{c.b.Not(c.statusIs(blocked))}
	}
}
