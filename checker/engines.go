package checker

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/engine/explicit"
	"github.com/modelc/modelc/internal/engine/induction"
	"github.com/modelc/modelc/internal/engine/symbolic"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/race"
	"github.com/modelc/modelc/ir"
)

// An attempt is one engine's turn at the properties that are still open. It may leave some of them so.
type attempt struct {
	engine string
	// Either the engine has a space, or it is a method of the SAT engine.
	open   func(*ir.Model, *limit.Meter) engine.Space
	method induction.Method
	// quick says that it is only a try: all properties share one run, and the slower passes are left out.
	quick bool
	// whole says that it needs every variable, so no pass may run.
	whole bool
	// merges says that it gains from fewer and larger steps.
	merges bool
}

// A lane is some attempts, one after the other, in the race.
type lane struct {
	race.Pace
	attempts []attempt
	// isComplete says that it decides everything, given the time and the memory.
	isComplete bool
}

// A plan is what a value of Options.Engine stands for.
type plan struct {
	burst    *attempt // comes before the race
	lanes    []lane
	counters []attempt // of the states
}

// burstValues is how much auto lists before the race. Agents multiply the steps of a state, so listing soon stops to pay.
const burstValues = 50_000

var (
	listAll = attempt{engine: "explicit", open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, math.MaxInt64, meter)
	}}
	listSome = attempt{engine: "explicit", quick: true, open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, max(tableBudget(m), burstValues/int64((len(m.Vars)+10)*(1+2*len(m.Agents)))), meter)
	}}
	// listMerged gives up at once on a choice of 32 bits.
	listMerged = attempt{engine: "explicit", merges: true, open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, math.MaxInt32, meter)
	}}
	unroll     = attempt{engine: "sat", method: induction.Unroll}
	pdr        = attempt{engine: "sat", method: induction.PDR}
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

func (a attempt) run(m *ir.Model, meter *limit.Meter, isWanted func(int) bool, report func(int, engine.Result)) {
	switch {
	case a.method != nil:
		induction.Decide(m, a.method, meter, isWanted, report)
	case a.merges && pass.HasOnlyInvariants(m):
		merged, lift := pass.Merge(m, meter)
		engine.DecideWanted(a.open(merged, meter), merged, isWanted, func(i int, found engine.Result) {
			if found.Trace != nil {
				found.Trace = lift(found.Trace)
			}
			report(i, found)
		})
	default:
		engine.DecideWanted(a.open(m, meter), m, isWanted, report)
	}
}

func ownEngines() []string { return []string{"auto", "explicit", "bdd", "sat"} }

func alone(a attempt) plan {
	return plan{lanes: []lane{{Pace: race.Pace{Share: 1}, attempts: []attempt{a}}}, counters: []attempt{a}}
}

// planOf returns a plan with no lanes for a name that is none of ownEngines.
func planOf(name string, m *ir.Model) plan {
	const megabyte = 1 << 20
	p := plan{burst: &listSome, counters: []attempt{listSome, diagrams, listAll}}
	switch {
	case name == "explicit":
		return alone(listAll)
	case name == "bdd":
		return alone(diagrams)
	case name == "sat":
		p.burst, p.lanes = nil, []lane{
			{Pace: race.Pace{Opening: 1_000_000, Share: 1, Room: 64 * megabyte}, attempts: []attempt{unroll}},
			{Pace: race.Pace{Opening: 1_000_000, Share: 1}, attempts: []attempt{pdr}},
		}
	case name != "" && name != "auto":
	case isAboutAProgram(m):
		p.lanes = []lane{
			{Pace: race.Pace{Opening: 500_000, Share: 3, Room: 48 * megabyte}, attempts: []attempt{unroll}},
			{Pace: race.Pace{Opening: 500_000, Share: 3, Room: 32 * megabyte}, attempts: []attempt{diagrams, listAll}, isComplete: true},
			{Pace: race.Pace{Opening: 500_000, Share: 3}, attempts: []attempt{pdr}},
			{Pace: race.Pace{Share: 1, Room: 16 * megabyte}, attempts: []attempt{listMerged}},
		}
	default:
		p.lanes = []lane{
			{Pace: race.Pace{Opening: 2_000_000, Share: 16}, attempts: []attempt{diagrams, listAll}, isComplete: true},
			{Pace: race.Pace{Share: 1, Room: 12 * megabyte}, attempts: []attempt{unroll}},
			{Pace: race.Pace{Share: 1, Room: 12 * megabyte}, attempts: []attempt{pdr}},
		}
	}
	return p
}

// isAboutAProgram reports whether all that is asked is where one run of a program can come. Diagrams are the favourite for all else.
func isAboutAProgram(m *ir.Model) bool {
	isReachability := func(p ir.Property) bool {
		f := p.Formula
		return p.Invariant || f.Op() == ir.Exists && f.Args()[0].Op() == ir.Eventually && f.Args()[0].Args()[0].Op() == ir.Atom
	}
	return m.Atomic == nil && slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return len(v.Sites) > 0 }) &&
		!slices.ContainsFunc(m.Properties, func(p ir.Property) bool { return !isReachability(p) })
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
		if c.plan = alone(memoryless); c.options.Engine == "bdd" || c.options.Engine == "sat" {
			return errors.New("only the explicit engine decides memoryless equilibria")
		}
	}
	return nil
}
