package frontend

// This file reads the languages that are lowered to PDL programs.

import (
	"errors"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
	"github.com/modelc/modelc/minic"
	"github.com/modelc/modelc/pdl"
	"github.com/modelc/modelc/smacco"
)

// A lowering is a language that goes through PDL.
type lowering struct {
	lower   func(input) (pdl.Unit, error)
	canFail bool // its programs can end in an error, so safe is checked first
}

var (
	fromC   = lowering{func(in input) (pdl.Unit, error) { return minic.Lower(in.ctx, in.name, in.data, in.forC()) }, true}
	fromPDL = lowering{func(in input) (pdl.Unit, error) { return pdl.Parse(in.ctx, in.name, in.data) }, true}

	fromSmacco = lowering{lower: func(in input) (pdl.Unit, error) {
		return smacco.Lower(in.ctx, in.name, in.data, smacco.Options{Semantics: in.SmaccoSemantics})
	}}
)

func (in input) forC() minic.Options {
	return minic.Options{Defines: in.Defines, Overflow: in.Overflow, Reentry: in.Reentry, SkipProperties: in.replacesProperties()}
}

func dumpC(stage string) func(input) (string, error) {
	return func(in input) (string, error) { return minic.Dump(in.ctx, in.name, in.data, in.forC(), stage) }
}

// compile lowers a file and settles its properties. It also returns the implicit safe, if that is among them.
func (l lowering) compile(in input) (file *syntax.File, safe *syntax.Property, compiled *pdl.Compiled, err error) {
	unit, err := l.lower(in)
	if err != nil {
		return nil, nil, nil, err
	}
	file = syntax.Open(unit)
	if in.replacesProperties() {
		if file.Properties, err = in.givenProperties(syntax.ParseProperty); err != nil {
			return nil, nil, nil, err
		}
	}
	taken := nameProperties(file.Properties)
	if !in.replacesProperties() && l.canFail {
		safe = implicit("safe", "AG !error", taken)
		file.Properties = slices.Insert(file.Properties, 0, safe)
	}
	if !in.replacesProperties() && in.Chain != nil {
		file.Properties = append(file.Properties,
			implicit("can_finalize", "EF chain.final", taken), implicit("finality", "AG (chain.final -> A[chain.final U chain.idle])", taken))
	}
	file.Properties = keepOnly(in, file.Properties, func(p *syntax.Property) string { return p.Name })
	compiled, err = pdl.Compile(in.ctx, unit, pdl.Options{Chain: in.Chain})
	return file, safe, compiled, err
}

// implicit returns a default property. It leaves its name to a property of the file that has it.
func implicit(name, formula string, taken map[string]bool) *syntax.Property {
	source := diag.NewFile("", formula)
	p := syntax.ParseProperty(source, source.Text, source.Start())
	p.Name, p.Pos = freshName(name, taken), diag.Pos{}
	return p
}

func (l lowering) load(in input) (*Source, error) {
	file, _, compiled, err := l.compile(in)
	if err != nil {
		return nil, err
	}
	source := &Source{Model: compiled.Model, Warnings: compiled.Warnings, Reentry: file.Reentry, Chain: compiled.Chain}
	source.explain = func(property int, trace *ir.Trace) *story.Story {
		return compiled.Explain(property, trace).(*story.Story)
	}
	if file.Summarize != nil {
		source.summarize = func(property int, holds bool, s *story.Story) string {
			var values map[string]string
			if s != nil && (in.Chain == nil || holds) { // a failure on a chain is more than its last transaction
				values = s.Final()
			}
			return file.Summarize(file.Properties[property], holds, values)
		}
	}
	return source, nil
}

// print compiles the file too, so that it never prints text that cannot be read back.
func (l lowering) print(in input) (string, error) {
	if in.Chain != nil {
		return "", errors.New("PDL cannot express the ledger of --chain; emit it with --to smv or --to ir")
	}
	file, safe, _, err := l.compile(in)
	if err != nil {
		return "", err
	}
	file.Properties = slices.DeleteFunc(file.Properties, func(p *syntax.Property) bool { return p == safe })
	return file.String(), nil
}
