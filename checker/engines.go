package checker

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/engine/bounded"
	"github.com/modelc/modelc/internal/engine/explicit"
	"github.com/modelc/modelc/internal/engine/symbolic"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// An attempt is one engine's turn at the properties that are still open. It may leave some of them so.
type attempt struct {
	engine string
	// Either the engine has a space, or it decides by itself.
	open   func(*ir.Model, *limit.Meter) engine.Space
	decide func(*ir.Model, *limit.Meter, func(int, engine.Result))
	// quick says that it is only a try: all properties share one run, and the slower passes are left out.
	quick bool
	// whole says that it needs every variable, so no pass may run.
	whole bool
}

// How much auto lets an engine do before it turns to the next. Agents multiply the steps of a state, so listing soon stops to pay.
const (
	burstValues    = 50_000
	burstConflicts = 100_000
)

var (
	listAll = attempt{engine: "explicit", open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, math.MaxInt64, meter)
	}}
	listSome = attempt{engine: "explicit", quick: true, open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, max(tableBudget(m), burstValues/int64((len(m.Vars)+10)*(1+2*len(m.Agents)))), meter)
	}}
	loopFree = attempt{engine: "sat", quick: true, decide: func(m *ir.Model, meter *limit.Meter, report func(int, engine.Result)) {
		bounded.Decide(m, burstConflicts, meter, report)
	}}
	memoryless = attempt{engine: "explicit", whole: true, open: explicit.OpenMemoryless}
	diagrams   = attempt{engine: "bdd", open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return symbolic.Open(m, symbolic.Options{}, meter)
	}}
)

// tableBudget is enough to list a model that is one table with a row for each state, and is 0 for any other.
// No engine can take less time than it takes to read the table.
func tableBudget(m *ir.Model) int64 {
	const stepsPerEntry = 20
	if len(m.Vars) != 1 || m.Vars[0].Next.Op() != ir.OpSwitch {
		return 0
	}
	entries := 0
	ir.Walk(func(e *ir.Expr) { entries += len(e.Args()) }, m.Vars[0].Next, m.Legal)
	return stepsPerEntry * int64(entries)
}

func (a attempt) run(m *ir.Model, meter *limit.Meter, report func(int, engine.Result)) {
	if a.open == nil {
		a.decide(m, meter, report)
	} else {
		engine.Decide(a.open(m, meter), m, report)
	}
}

// ownEngines starts with the default.
func ownEngines() []string { return []string{"auto", "explicit", "bdd"} }

func attemptsOf(name string) []attempt {
	switch name {
	case "", "auto":
		return []attempt{listSome, loopFree, diagrams, listAll}
	case "explicit":
		return []attempt{listAll}
	case "bdd":
		return []attempt{diagrams}
	}
	return nil
}

func (c *check) chooseStrategies() error {
	switch kind := c.options.Strategies; {
	case kind == "" || kind == "recall":
		return nil
	case kind != "memoryless":
		return fmt.Errorf("unknown kind of strategies %q: expected recall or memoryless", kind)
	}
	// ATL has the same verdicts either way.
	for _, p := range c.model.Properties {
		if slices.ContainsFunc(logic.Find(ir.Coalition, p), func(f *ir.Formula) bool { return !logic.IsSimple(f.Args()[0]) }) {
			return diag.Errorf(p.Pos, "property %s is beyond ATL, and memoryless strategies are decided only for equilibria", p.Name)
		}
		if !p.Formula.Has(ir.Nash) {
			continue
		}
		if c.attempts = []attempt{memoryless}; c.options.Engine == "bdd" {
			return errors.New("only the explicit engine decides memoryless equilibria")
		}
	}
	return nil
}
