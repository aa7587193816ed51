package frontend

import (
	"fmt"

	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

func loadIR(in input) (*Source, error) {
	if in.replacesProperties() {
		return nil, fmt.Errorf("%s: the properties of IR text cannot be replaced; give them when it is emitted", in.name)
	}
	if in.Chain != nil {
		return nil, fmt.Errorf("%s: --chain takes Mini-C, PDL or Smacco; IR text does not say what a transaction is", in.name)
	}
	m, err := ir.Parse(in.name, in.data)
	if err != nil {
		return nil, err
	}
	m.Properties = keepOnly(in, m.Properties, func(p ir.Property) string { return p.Name })
	return &Source{Model: m, explain: func(_ int, trace *ir.Trace) *Story { return story.Plain(m, trace) }}, nil
}
