package frontend

// This file reads the languages that are lowered to PDL programs.

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic"
	"github.com/modelc/modelc/pdl"
)

type lowering func(input) (pdl.Unit, error)

func (in input) forC() minic.Options {
	return minic.Options{Defines: in.Defines, Overflow: in.Overflow, SkipProperties: in.replacesProperties()}
}

func lowerC(in input) (pdl.Unit, error)   { return minic.Lower(in.ctx, in.name, in.data, in.forC()) }
func parsePDL(in input) (pdl.Unit, error) { return pdl.Parse(in.name, in.data) }

func dumpC(stage string) func(input) (string, error) {
	return func(in input) (string, error) { return minic.Dump(in.ctx, in.name, in.data, in.forC(), stage) }
}

// compile lowers a file and settles its properties. It also returns the implicit one, if that is among them.
func compile(in input, lower lowering) (file *syntax.File, safe *syntax.Property, compiled *pdl.Compiled, err error) {
	unit, err := lower(in)
	if err != nil {
		return nil, nil, nil, err
	}
	file = syntax.Open(unit)
	if in.replacesProperties() {
		if file.Properties, err = in.givenProperties(); err != nil {
			return nil, nil, nil, err
		}
		for _, p := range file.Properties {
			file.BindConstants(p.Formula)
		}
	}
	file.Constant = nil // it holds on to all that the lowering knew
	nameProperties(file.Properties)
	if !in.replacesProperties() {
		safe = safeProperty(file)
		file.Properties = slices.Insert(file.Properties, 0, safe)
	}
	file.Properties = keepOnly(in, file.Properties, func(p *syntax.Property) string { return p.Name })
	compiled, err = pdl.Compile(in.ctx, unit)
	return file, safe, compiled, err
}

// safeProperty says that no error is reachable. It leaves the name safe to a property of the file.
func safeProperty(file *syntax.File) *syntax.Property {
	taken := map[string]bool{}
	for _, p := range file.Properties {
		taken[p.Name] = true
	}
	source := diag.NewFile("", "AG !error")
	safe := syntax.ParseProperty(source, source.Text, source.Start())
	safe.Name, safe.Pos = freshName("safe", taken), diag.Pos{}
	return safe
}

func viaPDL(lower lowering) func(input) (*Source, error) {
	return func(in input) (*Source, error) {
		_, _, compiled, err := compile(in, lower)
		if err != nil {
			return nil, err
		}
		return &Source{Model: compiled.Model, Warnings: compiled.Warnings, explain: compiled.Explain}, nil
	}
}

// printPDL compiles the file too, so that it never prints text that cannot be read back.
func printPDL(lower lowering) func(input) (string, error) {
	return func(in input) (string, error) {
		file, safe, _, err := compile(in, lower)
		if err != nil {
			return "", err
		}
		file.Properties = slices.DeleteFunc(file.Properties, func(p *syntax.Property) bool { return p == safe })
		return file.String(), nil
	}
}
