package frontend

// This file reads wallet games.

import (
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/frontend/internal/vitamin"
	"github.com/modelc/modelc/frontend/internal/wcgs"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/story"
)

func loadWCGS(in input) (*Source, error) {
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, err
	}
	g := wcgs.Read(diag.NewFile(in.name, norm.NFC.String(text.Text)), in.Defines, limit.NewMeter(in.ctx, 0))
	source, err := direct{g.Model, g.Scope, wcgs.Dialect, g.Properties, g.Teller}.source(in)
	if err == nil {
		source.Warnings = g.Warnings
	}
	return source, err
}

func loadVitamin(in input) (*Source, error) {
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, err
	}
	g := vitamin.Read(text, limit.NewMeter(in.ctx, 0))
	return direct{g.Model, g.Scope, vitamin.Dialect, nil, func() story.Teller { return vitamin.Tell }}.source(in)
}

func (in input) guardsEachStep() (bool, error) {
	if in.WalletGuard != "" && in.WalletGuard != "entry" && in.WalletGuard != "step" {
		return false, fmt.Errorf("unknown reading %q of a wallet guard: expected entry or step", in.WalletGuard)
	}
	return in.WalletGuard == "step", nil
}
