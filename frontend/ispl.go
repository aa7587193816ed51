package frontend

// This file reads ISPL.

import (
	"github.com/modelc/modelc/frontend/internal/ispl"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

func loadISPL(in input) (*Source, error) {
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, err
	}
	system := ispl.Read(text, limit.NewMeter(in.ctx, 0))
	if !in.replacesProperties() {
		system.Model.Properties = system.Properties()
	}
	source, err := direct{model: system.Model, scope: system.Scope(), dialect: gameDialect, teller: system.Teller}.source(in)
	if err != nil {
		return nil, err
	}
	source.Warnings = system.Warnings
	return source, refuseHugeFormulas(source.Model)
}
