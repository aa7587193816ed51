package frontend

// This file reads the languages that give a model directly.

import (
	"fmt"

	"github.com/modelc/modelc/frontend/internal/services"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// plainSource finishes the loading of a model that has no programs.
func plainSource(in input, m *ir.Model) (*Source, error) {
	if in.Chain != nil {
		return nil, fmt.Errorf("%s: --chain takes only Mini-C, PDL and Smacco", in.name)
	}
	if in.replacesProperties() {
		given, err := in.givenProperties(syntax.ParseFreeProperty)
		if err != nil {
			return nil, err
		}
		nameProperties(given)
		scope := semantics.NewScope(m, limit.NewMeter(in.ctx, 0))
		m.Properties = nil
		for _, p := range given {
			m.Properties = append(m.Properties, scope.Property(p))
		}
	}
	m.Properties = keepOnly(in, m.Properties, func(p ir.Property) string { return p.Name })
	watches := story.WatchAll(m)
	return &Source{
		Model:   m,
		explain: func(_ int, trace *ir.Trace) *Story { return story.Plain(watches, trace) },
		play: func(trace *ir.Trace, budget evidence.Budget, meter *limit.Meter) (Evidence, error) {
			strategy, err := evidence.Unfold(m, trace, budget, meter)
			if err != nil {
				return nil, err
			}
			told := story.Plain(watches, trace)
			told.Strategy = story.NewStrategy(trace.Game.Formula, strategy, watches, story.Choices)
			return told, nil
		},
	}, nil
}

func loadIR(in input) (*Source, error) {
	m, err := ir.Parse(in.name, in.data)
	if err != nil {
		return nil, err
	}
	return plainSource(in, m)
}

func loadServices(in input) (*Source, error) {
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, err
	}
	problem, name := services.Read(text), diag.Stem(in.name)
	var lean *services.Lean
	var m *ir.Model
	switch in.Encoding {
	case "", "lean":
		lean = problem.Lean(name)
		m = lean.Model
	case "paper":
		m = problem.Paper(name)
	default:
		return nil, fmt.Errorf("unknown encoding %q for a service composition: expected lean or paper", in.Encoding)
	}
	source, err := plainSource(in, m)
	if err != nil {
		return nil, err
	}
	if source.Warnings = problem.Warnings; in.replacesProperties() {
		return source, nil
	}
	source.summarize = func(_ int, holds bool, _ *Story) string {
		return map[bool]string{true: "A composition exists.", false: "No composition exists: some client defeats every orchestrator."}[holds]
	}
	if lean != nil {
		source.play = lean.Explain
	}
	return source, nil
}
