package frontend

// This file has what the languages share that give a model directly, and not through PDL.

import (
	"fmt"

	"github.com/modelc/modelc/internal/diag"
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

var gameDialect = syntax.Dialect{FreeNames: true}

// refuseHugeFormulas bounds the operators that repeat an operand, GK and W, since each level of them doubles a formula's text.
func refuseHugeFormulas(m *ir.Model) error {
	const mostOperators = 10_000_000
	for _, p := range m.Properties {
		sizes := map[*ir.Formula]int{}
		p.Formula.Walk(func(f *ir.Formula) {
			for _, arg := range f.Args() {
				sizes[f] = min(sizes[f]+sizes[arg]+1, mostOperators+1)
			}
		})
		if sizes[p.Formula] > mostOperators {
			return diag.Errorf(p.Pos, "written out, property %s has more than %d operators", p.Name, mostOperators)
		}
	}
	return nil
}
