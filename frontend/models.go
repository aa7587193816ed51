package frontend

// This file reads the languages that give a model directly.

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/modelc/modelc/frontend/internal/services"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// plainSource finishes the loading of a model whose properties are fixed, and that has no transaction.
func plainSource(in input, m *ir.Model) (*Source, error) {
	if in.replacesProperties() {
		return nil, fmt.Errorf("%s: the properties of this language cannot be replaced", in.name)
	}
	if in.Chain != nil {
		return nil, fmt.Errorf("%s: --chain takes only Mini-C, PDL and Smacco", in.name)
	}
	m.Properties = keepOnly(in, m.Properties, func(p ir.Property) string { return p.Name })
	return &Source{Model: m, explain: func(_ int, trace *ir.Trace) *Story { return story.Plain(m, trace) }}, nil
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
	problem := services.Read(text)
	source, err := plainSource(in, problem.Lean(strings.TrimSuffix(filepath.Base(in.name), filepath.Ext(in.name))))
	if err != nil {
		return nil, err
	}
	source.Warnings, source.summarize = problem.Warnings, func(_ int, holds bool, _ *Story) string {
		return map[bool]string{true: "A composition exists.", false: "No composition exists: some client defeats every orchestrator."}[holds]
	}
	return source, nil
}
