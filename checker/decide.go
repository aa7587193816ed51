package checker

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/engine/explicit"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// A check is the state of one call of Check.
type check struct {
	ctx         context.Context
	model       *ir.Model
	options     Options
	attempts    []attempt
	results     []Result
	lastVerdict time.Time
}

func (c *check) decideAll() {
	final := make([]bool, len(c.results))
	for i, r := range c.results {
		final[i] = r.Engine != ""
	}
	for _, a := range c.attempts {
		var open []int
		for i := range c.results {
			if !final[i] && c.results[i].Verdict == Unknown {
				open = append(open, i)
			}
		}
		for _, group := range c.group(open, a.quick) {
			err := c.guarded(func(meter *limit.Meter) { c.decide(group, a, meter) })
			for _, i := range group {
				r := &c.results[i]
				if err == nil {
					// A property with an engine but no verdict had its evidence rejected, which no other engine should hide.
					final[i] = r.Engine != ""
					continue
				}
				if final[i] = c.isFinal(err); r.Verdict == Unknown {
					r.Reason = err.Error()
				}
			}
		}
	}
}

func (c *check) with(indices ...int) *ir.Model { return withProperties(c.model, indices) }

func withProperties(m *ir.Model, indices []int) *ir.Model {
	var properties []ir.Property
	for _, i := range indices {
		properties = append(properties, m.Properties[i])
	}
	return pass.WithProperties(m, properties)
}

func (c *check) decide(group []int, a attempt, meter *limit.Meter) {
	whole := pass.RemoveBoundary(c.with(group...))
	reduced := whole
	switch {
	case a.quick:
		reduced = pass.Slice(whole, meter)
	case !a.whole:
		reduced = pass.Optimize(whole, meter)
	}
	reduced = pass.LatchFairness(reduced)
	a.run(reduced, meter, c.recorder(group, a.engine, whole, reduced, meter))
}

// abstract decides all properties, each on its own quotient.
func (c *check) abstract(meter *limit.Meter) {
	const mostWork = 2_000_000_000 // steps times their size
	if len(logic.Find(ir.Nash, c.model.Properties...))+len(logic.Find(ir.Knowledge, c.model.Properties...)) > 0 {
		limit.Stop(errors.New("a quotient does not keep knowledge or equilibria"))
	}
	all := make([]int, len(c.results))
	for i := range all {
		all[i] = i
	}
	whole := pass.RemoveBoundary(c.with(all...))
	m := pass.LatchFairness(whole)
	space := explicit.Abstract(m, max(tableBudget(m), mostWork/int64(100+m.Builder().Count())), meter)
	engine.Decide(space, m, c.recorder(all, "explicit", whole, m, meter))
	for i, classes := range space.Classes {
		c.results[i].ConcreteStates, c.results[i].AbstractStates = space.States, classes
	}
}

// recorder returns the function that validates and keeps what an engine finds on a reduced model.
func (c *check) recorder(group []int, name string, whole, reduced *ir.Model, meter *limit.Meter) func(int, engine.Result) {
	return func(i int, found engine.Result) {
		result := &c.results[group[i]]
		if found.Trace != nil {
			trace, err := evidence.Lift(whole, reduced, found.Trace, meter)
			if err == nil {
				err = evidence.Validate(whole, whole.Properties[i], found.Holds, trace)
			}
			if err != nil {
				*result = Result{Verdict: Unknown, Engine: name, Reason: fmt.Sprintf("internal error: the evidence of the %s engine was rejected: %v", name, err)}
				return
			}
			if c.model.Atomic != nil && trace.Lasso {
				evidence.StartLoopAt(c.model, trace, c.model.Atomic.Boundary, meter)
			}
			result.Trace = trace
		}
		if result.Verdict, result.Engine, result.Reason = Fails, name, ""; found.Holds {
			result.Verdict = Holds
		}
		result.NoEquilibrium = found.NoEquilibrium
		now := time.Now()
		result.Time, c.lastVerdict = result.Time+now.Sub(c.lastVerdict), now
	}
}

// noPathExists reports whether it is known that no initial state starts a fair path.
func (c *check) noPathExists() bool {
	m := c.model
	unconstrained := len(m.Fairness) == 0 && (m.Atomic != nil || len(m.Agents) == 0 && m.Init.IsTrue() && m.Legal.IsTrue())
	if unconstrained || !slices.ContainsFunc(c.results, func(r Result) bool { return r.Verdict == Holds }) {
		return false
	}
	for i, r := range c.results {
		if r.Trace != nil && !m.Properties[i].Invariant {
			return false // its first state starts one
		}
	}
	// Only a warning depends on it, so it may not take much longer than the verdicts did.
	var spent time.Duration
	for _, r := range c.results {
		spent += r.Time
	}
	ctx, cancel := context.WithTimeout(c.ctx, 5*time.Second+4*spent)
	defer cancel()
	m = pass.Copy(m)
	m.Properties = []ir.Property{{Formula: ir.NewAtom(m.Builder().Bool(false))}}
	inner := &check{ctx: ctx, model: m, options: c.options, attempts: c.attempts, results: []Result{{Verdict: Unknown}}}
	inner.decideAll()
	return inner.results[0].Verdict == Holds
}

func (c *check) count() (count *big.Int, err error) {
	for _, a := range c.attempts {
		if a.open == nil {
			continue
		}
		err = c.guarded(func(meter *limit.Meter) {
			m := pass.LatchFairness(pass.RemoveBoundary(c.with()))
			visible := m.Builder().Bool(true)
			if c.model.Atomic != nil {
				visible = m.Fairness[0]
			}
			count = a.open(m, meter).Count(visible)
		})
		if c.isFinal(err) {
			break
		}
	}
	return count, err
}
