// Package pdl reads the .pdl language, and compiles PDL programs to transitions.
//
// A unit with a program called main is a program, and one without is a contract. Each of its programs
// becomes a component with its own program counter. Calls are not inlined: the caller waits until the
// callee's counter is idle again, so a model is linear in its source.
package pdl

import (
	"context"
	"slices"

	"github.com/modelc/modelc/internal/chain"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Unit is a set of variables, PDL programs and properties. Its String method gives its .pdl text.
type Unit = syntax.Unit

// Parse reads a .pdl file. The name is used in positions and names the model.
func Parse(ctx context.Context, name string, data []byte) (unit Unit, err error) {
	defer limit.Catch(&err)
	source, err := diag.Decode(name, data)
	if err != nil {
		return Unit{}, err
	}
	return syntax.Seal(syntax.ParseFile(source, limit.NewMeter(ctx, 0))), nil
}

// A Compiled unit is a model that knows how to tell its traces in source lines and calls.
type Compiled struct {
	Model    *ir.Model
	Warnings []string // about what is legal, but may not be what was meant
	Chain    string   // the ledger, with every key; "" if there is none
	compiler *compiler
}

// Options say how to compile a unit.
type Options struct {
	// Chain, if it is not nil, puts the unit on a ledger: "nodes=N,forks=F,confirmations=K", with any key left out.
	Chain *string
}

// Compile turns a unit into a model with the unit's properties.
func Compile(ctx context.Context, unit Unit, options Options) (compiled *Compiled, err error) {
	defer limit.Catch(&err)
	file := syntax.Open(unit)
	file.Settle()
	c := newCompiler(file, ir.New(diag.Stem(file.Source.Name)), limit.NewMeter(ctx, 0))
	ledger := ""
	if options.Chain != nil {
		config, err := chain.ParseConfig(*options.Chain)
		if err != nil {
			return nil, err
		}
		c.chain, ledger = &config, config.String()
	}
	c.compile()
	return &Compiled{Model: c.model, Warnings: slices.Concat(file.Warnings, c.warnings), Chain: ledger, compiler: c}, nil
}

// Explain tells a trace for one of the model's properties in the terms of its source.
func (c *Compiled) Explain(property int, trace *ir.Trace) ir.Evidence {
	return c.compiler.explain(property, trace)
}
