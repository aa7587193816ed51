package frontend

// This file reads Reactive Modules.

import (
	"path/filepath"
	"strings"

	"github.com/modelc/modelc/frontend/internal/rm"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
)

func loadRM(in input) (*Source, error) {
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, err
	}
	system := rm.Read(text, in.Module, limit.NewMeter(in.ctx, 0))
	properties, err := in.propertiesOfModules(system)
	if err != nil {
		return nil, err
	}
	properties = in.settle(properties)
	source, err := direct{model: system.Model, scope: system.Scope, own: properties, teller: system.Teller}.source(in)
	if err != nil {
		return nil, err
	}
	source.Warnings = system.Warnings
	return source, refuseHugeFormulas(source.Model)
}

// settle names the properties and applies Options.Only, so that none is compiled in vain. No others are given after that.
func (in *input) settle(properties []*syntax.Property) []*syntax.Property {
	nameProperties(properties)
	in.Properties, in.PropertyFiles = nil, nil
	return keepOnly(*in, properties, func(p *syntax.Property) string { return p.Name })
}

// propertiesOfModules returns the given properties, or else those beside the model, or else those inside it.
func (in input) propertiesOfModules(system *rm.System) ([]*syntax.Property, error) {
	read := func(file PropertyFile) ([]*syntax.Property, error) {
		text, err := diag.Decode(file.Name, file.Data)
		if err != nil {
			return nil, err
		}
		return system.Specification(text), nil
	}
	switch {
	case in.replacesProperties():
	case in.Specification != nil:
		return read(*in.Specification)
	default:
		return system.InlineSpecification(), nil
	}
	properties, err := input{Options: Options{Properties: in.Properties}}.givenProperties(gameDialect.ParseProperty)
	for _, file := range in.PropertyFiles {
		var more []*syntax.Property
		if err != nil {
			break
		} else if !strings.EqualFold(filepath.Ext(file.Name), ".spec") {
			more, err = input{Options: Options{PropertyFiles: []PropertyFile{file}}}.givenProperties(gameDialect.ParseProperty)
		} else if more, err = read(file); err == nil && more == nil {
			err = diag.Errorf(diag.Pos{}, "%s: the file has no property", file.Name)
		}
		properties = append(properties, more...)
	}
	return properties, err
}
