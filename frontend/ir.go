package frontend

// This file reads IR text.

import (
	"github.com/modelc/modelc/ir"
)

func loadIR(in input) (*Source, error) {
	m, err := ir.Parse(in.name, in.data)
	if err != nil {
		return nil, err
	}
	return plain(in, m).source(in)
}
