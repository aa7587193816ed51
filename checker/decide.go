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
	"github.com/modelc/modelc/internal/engine/induction"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// A check is the state of one call of Check.
type check struct {
	ctx     context.Context
	model   *ir.Model
	options Options
	plan    plan
	*board
}

// A job is one run of an engine on some properties of a group.
type job struct {
	attempt
	group  *group
	wanted []int
	// patience, unless it is 0, is the work without a verdict after which it gives way if it isWaitedFor.
	patience    int64
	isWaitedFor func() bool

	isUnderWay            bool  // the passes are over; they are not paused, since other lanes need their result
	preparation, progress int64 // the work up to then, and up to the latest verdict
	hasStrategies         bool  // evidence reads the engine's tables, so it may not be stopped in the middle of a change
}

func everyProperty(m *ir.Model) []int {
	all := make([]int, len(m.Properties))
	for i := range all {
		all[i] = i
	}
	return all
}

func (c *check) with(indices ...int) *ir.Model { return withProperties(c.model, indices) }

func withProperties(m *ir.Model, indices []int) *ir.Model {
	var properties []ir.Property
	for _, i := range indices {
		properties = append(properties, m.Properties[i])
	}
	return pass.WithProperties(m, properties)
}

func (c *check) decide(j *job, meter *limit.Meter) {
	models := c.prepare(j.group, j.attempt, meter)
	j.isUnderWay, j.preparation, j.progress = true, meter.Ticks(), meter.Ticks()
	// An engine adds expressions, so each has a model of its own.
	members, whole, reduced := j.group.members, models.whole, models.reduced
	if len(j.wanted) < len(members) && !j.whole {
		var places []int
		for _, i := range j.wanted {
			places = append(places, slices.Index(members, i))
		}
		members, whole, reduced = j.wanted, withProperties(whole, places), pass.Slice(withProperties(reduced, places), meter)
	}
	reduced = pass.LatchFairness(reduced)
	record := c.recorder(members, j.engine, whole, reduced, meter)
	isWanted := func(i int) bool { return c.isOpen(members[i]) }
	j.attempt.run(reduced, meter, isWanted, func(i int, found engine.Result) {
		j.progress, j.hasStrategies = meter.Ticks(), j.hasStrategies || found.Trace != nil && found.Trace.Strategies != nil
		record(i, found)
	})
}

// prepare runs the passes on a group, unless another lane has.
func (c *check) prepare(g *group, a attempt, meter *limit.Meter) *models {
	if shared := g.models.Load(); shared != nil && !a.whole {
		return shared
	}
	whole := pass.RemoveBoundary(c.with(g.members...))
	switch {
	case a.whole:
		return &models{whole, whole}
	case a.quick:
		return &models{whole, pass.Slice(whole, meter)}
	}
	optimized := &models{whole, pass.Optimize(whole, meter)}
	g.models.Store(optimized)
	return optimized
}

// takenBySAT returns the open properties of a group that the SAT engine takes. It needs no costly pass to tell.
func (c *check) takenBySAT(g *group, meter *limit.Meter) (taken []int) {
	if !slices.ContainsFunc(c.open(g.members), func(i int) bool { return !logic.IsAboutAgents(c.model.Properties[i].Formula) }) {
		return nil
	}
	m := pass.Slice(pass.RemoveBoundary(c.with(g.members...)), meter)
	for k, i := range g.members {
		if induction.Takes(m, m.Properties[k]) {
			taken = append(taken, i)
		}
	}
	return taken
}

// abstract decides all properties, each on its own quotient.
func (c *check) abstract(meter *limit.Meter) {
	const mostWork = 2_000_000_000 // steps times their size
	if len(logic.Find(ir.Nash, c.model.Properties...))+len(logic.Find(ir.Knowledge, c.model.Properties...)) > 0 {
		limit.Stop(errors.New("a quotient does not keep knowledge or equilibria"))
	}
	all := everyProperty(c.model)
	whole := pass.RemoveBoundary(c.with(all...))
	m := pass.LatchFairness(whole)
	space := explicit.Abstract(m, max(tableBudget(m), mostWork/int64(100+m.Builder().Count())), meter)
	defer c.giveUp(all, "explicit", "", false)
	engine.Decide(space, m, c.recorder(all, "explicit", whole, m, meter))
	for i, classes := range space.Classes {
		c.results[i].ConcreteStates, c.results[i].AbstractStates = space.States, classes
	}
}

// recorder returns the function that validates and keeps what an engine finds on a reduced model.
func (c *check) recorder(group []int, name string, whole, reduced *ir.Model, meter *limit.Meter) func(int, engine.Result) {
	return func(i int, found engine.Result) {
		result := Result{Verdict: verdictOf(found.Holds), Engine: name, NoEquilibrium: found.NoEquilibrium}
		if found.Trace != nil {
			trace, err := evidence.Lift(whole, reduced, found.Trace, meter)
			if err == nil {
				err = evidence.Validate(whole, whole.Properties[i], found.Holds, trace)
			}
			if err != nil { // which no other engine should hide
				c.post(group[i], Result{Verdict: Unknown, Engine: name, Reason: fmt.Sprintf("internal error: the evidence of the %s engine was rejected: %v", name, err)}, true)
				return
			}
			if c.model.Atomic != nil && trace.Lasso {
				evidence.StartLoopAt(c.model, trace, c.model.Atomic.Boundary, meter)
			}
			result.Trace = trace
		}
		c.post(group[i], result, !found.IsProvisional)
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
	inner := &check{ctx: ctx, model: m, options: c.options, plan: c.plan, board: newBoard(1)}
	inner.decideAll()
	return inner.results[0].Verdict == Holds
}

func (c *check) count() (count *big.Int, err error) {
	for _, a := range c.plan.counters {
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
