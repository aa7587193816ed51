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

// A direct is a model that has no programs, before it is given its properties.
type direct struct {
	model   *ir.Model
	scope   *semantics.Scope
	dialect syntax.Dialect
	own     []*syntax.Property // the file's, unless the model already has them
	// teller is nil if the language has no terms of its own for choices.
	teller func() story.Teller
}

func plain(in input, m *ir.Model) direct {
	return direct{model: m, scope: semantics.NewScope(m, limit.NewMeter(in.ctx, 0)), dialect: syntax.Dialect{FreeNames: true}}
}

func (d direct) source(in input) (_ *Source, err error) {
	m, properties := d.model, d.own
	if in.Chain != nil {
		return nil, in.refuseChain()
	}
	if d.scope.GuardEachStep, err = in.guardsEachStep(); err != nil {
		return nil, err
	}
	if in.replacesProperties() {
		if properties, err = in.givenProperties(d.dialect.ParseProperty); err != nil {
			return nil, err
		}
		m.Properties = nil
	}
	nameProperties(properties)
	for _, p := range properties {
		m.Properties = append(m.Properties, d.scope.Property(p))
	}
	m.Properties = keepOnly(in, m.Properties, func(p ir.Property) string { return p.Name })
	n := narrator{m, d.scope, story.WatchAll(m), d.teller}
	return &Source{Model: m, explain: n.explain, play: n.play}, nil
}

func (in input) refuseChain() error {
	return fmt.Errorf("%s: --chain takes only Mini-C, PDL and Smacco", in.name)
}

func loadIR(in input) (*Source, error) {
	m, err := ir.Parse(in.name, in.data)
	if err != nil {
		return nil, err
	}
	return plain(in, m).source(in)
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
	d := plain(in, m)
	d.scope.IsTotal = d.scope.IsTotal || lean != nil // the orchestrator may pick anyone if none can serve
	source, err := d.source(in)
	if err != nil {
		return nil, err
	}
	if source.Warnings = problem.Warnings; in.replacesProperties() {
		return source, nil
	}
	source.summarize = func(_ int, holds bool, _ *story.Story) string {
		return map[bool]string{true: "A composition exists.", false: "No composition exists: some client defeats every orchestrator."}[holds]
	}
	if lean != nil {
		source.play = func(_ int, trace *ir.Trace, budget evidence.Budget, meter *limit.Meter) (story.Evidence, error) {
			return lean.Explain(trace, budget, meter)
		}
	}
	return source, nil
}
