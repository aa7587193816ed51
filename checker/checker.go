// Package checker decides the properties of a model.
//
// Every trace that it returns has been replayed on the model by the IR's evaluator.
// A limit that is reached gives Unknown, never a guess.
package checker

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

// A Verdict is the answer for one property.
type Verdict string

const (
	Holds   Verdict = "holds"
	Fails   Verdict = "fails"
	Unknown Verdict = "unknown"
)

// Options say how to check. The context gives the time limit.
type Options struct {
	// Engine is one of Engines. The default is "auto".
	Engine string
	// Tools gives the path of a real checker that is not on the PATH, by its name as an engine. MCMAS-SLK is "mcmas-slk".
	Tools map[string]string
	// MaxMemory bounds the engines' tables, in bytes. Zero is no bound.
	MaxMemory int64
	// Jobs is how many engines may run at once. The default is the number of cores. With fewer, they take turns.
	Jobs int
	// CountStates asks for Report.ReachableStates.
	CountStates bool
	// Abstract decides each property on the quotient of the reachable states by alternating bisimulation, which keeps
	// its verdict. If they are too many to list, Engine checks the model itself, and there is a warning.
	Abstract bool
	// Strategies says what those of an equilibrium see: all earlier moves with "recall", which is the default,
	// or with "memoryless" only the present state. The second is decided by search, and only on small games.
	Strategies string

	onlyVerdicts bool // no time goes into warnings
}

// Engines returns the values of Options.Engine: modelc's own, and then the real checkers, which are run on the emitted model.
func Engines() []string { return append(ownEngines(), peer.Names(externalEngines)...) }

// A Result is what was found out about one property.
type Result struct {
	Verdict Verdict
	Engine  string        // the one that decided
	Time    time.Duration // since the verdict before it; work that properties share counts for the first
	Reason  string        // why the verdict is Unknown
	// ConcreteStates and AbstractStates are the sizes before and after Options.Abstract, or 0.
	ConcreteStates, AbstractStates int
	// NoEquilibrium says that the property is about equilibria, and the game has none.
	NoEquilibrium bool
	// Trace is a counterexample, or a witness of a property that holds. It may be nil in the second case, and
	// from a real checker in both.
	// If it ends in a game or is an equilibrium, frontend.Source.Explain reads the strategies and validates them.
	Trace *ir.Trace
}

// A Report has one Result for each of the model's properties, in their order.
type Report struct {
	Results []Result
	// ReachableStates counts the states that properties can see, without auxiliary variables.
	// It is nil if that was not asked for, or a limit was reached.
	ReachableStates *big.Int
	// NoPath says that no initial state starts a fair path, so that what holds does so vacuously. There is then a warning.
	NoPath   bool
	Warnings []string
}

// Check decides a model's properties. It only reads the model, so several checks may share one.
// An error means that the model or the options are not valid, or that a real checker is missing or cannot take some property.
func Check(ctx context.Context, m *ir.Model, options Options) (report *Report, err error) {
	defer limit.Catch(&err)
	if err := ir.Validate(m); err != nil {
		return nil, fmt.Errorf("invalid model: %w", err)
	}
	c := &check{ctx: ctx, model: m, options: options, plan: planOf(options.Engine, m), board: newBoard(len(m.Properties))}
	tool, isExternal := externalEngine(options.Engine)
	if isExternal {
		c.plan = planOf("auto", m) // for counts and warnings
	} else if c.plan.lanes == nil {
		return nil, fmt.Errorf("unknown engine %q: expected one of %s", options.Engine, strings.Join(Engines(), ", "))
	}
	if err := c.chooseStrategies(); err != nil {
		return nil, err
	}
	report = &Report{Results: c.results}
	if options.Abstract && len(m.Properties) > 0 && !isExternal {
		if err := c.guarded(c.abstract); err != nil {
			report.Warnings = append(report.Warnings, "the model is checked as it is, and not abstracted: "+err.Error())
		}
	}
	if !isExternal {
		c.decideAll()
	} else if err := c.decideBy(tool); err != nil {
		return nil, err
	}
	if report.NoPath = !options.onlyVerdicts && c.noPathExists(); report.NoPath {
		report.Warnings = append(report.Warnings, c.whyNoPath()+", so properties hold vacuously")
	}
	if options.CountStates {
		if report.ReachableStates, err = c.count(); err != nil {
			report.Warnings = append(report.Warnings, "the states were not counted: "+err.Error())
		}
	}
	return report, nil
}

func (c *check) whyNoPath() string {
	var err error
	c.guarded(func(meter *limit.Meter) { _, err = walk.New(c.model, 0, meter).Start(nil) })
	if err != nil {
		return err.Error()
	}
	return "no run survives its assumptions: there is no fair path"
}

// guarded runs work under the limits, and returns what stopped it.
func (c *check) guarded(work func(*limit.Meter)) (err error) {
	defer limit.Catch(&err)
	meter := limit.NewMeter(c.ctx, c.options.MaxMemory)
	meter.Poll()
	work(meter)
	return nil
}

// isFinal reports whether it is pointless to try another engine after err.
func (c *check) isFinal(err error) bool {
	var internal *limit.Internal
	return err == nil || c.ctx.Err() != nil || errors.As(err, &internal)
}
