package frontend

// This file reads a service composition.

import (
	"fmt"

	"github.com/modelc/modelc/frontend/internal/services"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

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
