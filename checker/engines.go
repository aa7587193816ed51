package checker

import (
	"math"

	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/engine/explicit"
	"github.com/modelc/modelc/internal/engine/symbolic"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// An attempt is one engine's turn at the properties that are still open.
type attempt struct {
	engine string
	open   func(*ir.Model, *limit.Meter) engine.Space
	// together says that all properties share one run, and not only those that depend on the same variables.
	// It is for a quick try, which is not worth the slower passes either.
	together bool
}

// burstWork is about how many values the explicit engine may compute before auto turns to BDDs.
const burstWork = 50_000

var (
	listAll = attempt{engine: "explicit", open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, math.MaxInt64, meter)
	}}
	listSome = attempt{engine: "explicit", together: true, open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return explicit.Open(m, burstWork/int64(len(m.Vars)+10), meter)
	}}
	diagrams = attempt{engine: "bdd", open: func(m *ir.Model, meter *limit.Meter) engine.Space {
		return symbolic.Open(m, symbolic.Options{}, meter)
	}}
)

// Engines returns the values of Options.Engine.
func Engines() []string { return []string{"auto", "explicit", "bdd"} }

func attemptsOf(name string) []attempt {
	switch name {
	case "", "auto":
		return []attempt{listSome, diagrams, listAll}
	case "explicit":
		return []attempt{listAll}
	case "bdd":
		return []attempt{diagrams}
	}
	return nil
}
