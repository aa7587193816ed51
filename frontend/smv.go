package frontend

// This file reads SMV.

import (
	"fmt"

	"github.com/modelc/modelc/frontend/internal/smv"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
)

func loadSMV(in input) (*Source, error) {
	if in.Chain != nil {
		return nil, fmt.Errorf("%s: --chain takes only Mini-C, PDL and Smacco", in.name)
	}
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, err
	}
	reader := smv.Read(text, limit.NewMeter(in.ctx, 0))
	properties := reader.Properties
	if in.replacesProperties() {
		if properties, err = in.givenProperties(reader.ParseProperty); err != nil {
			return nil, err
		}
	}
	nameProperties(properties)
	system := reader.Lower(keepOnly(in, properties, func(p *syntax.Property) string { return p.Name }))
	return &Source{Model: system.Model, explain: system.Explain}, nil
}
