package frontend

// This file reads the games whose players have goals.

import (
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/frontend/internal/srml"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
)

// A gameReader reads SRML or, if it allows only free modules, an iterated Boolean game.
type gameReader struct{ onlyFree bool }

var fromSRML, fromIBG = gameReader{}, gameReader{onlyFree: true}

// read returns the game in its encoding, with the properties that are asked of it.
func (r gameReader) read(in input) (*srml.Game, []*syntax.Property, error) {
	if !slices.Contains([]string{"", "paper", "eve"}, in.SRMLSemantics) {
		return nil, nil, fmt.Errorf("unknown semantics %q of SRML: expected paper or eve", in.SRMLSemantics)
	}
	if !slices.Contains([]string{"", "polynomial", "naive", "nonempty"}, in.Encoding) {
		return nil, nil, fmt.Errorf("unknown encoding %q for a game: expected polynomial, naive or nonempty", in.Encoding)
	}
	text, err := diag.Decode(in.name, in.data)
	if err != nil {
		return nil, nil, err
	}
	g := srml.Read(diag.NewFile(in.name, norm.NFC.String(text.Text)), srml.Options{OnlyFree: r.onlyFree, AsEVE: in.SRMLSemantics == "eve"})
	properties := g.Properties
	if in.replacesProperties() {
		if properties, err = in.givenProperties(syntax.Dialect{}.ParseProperty); err != nil {
			return nil, nil, err
		}
		nameProperties(properties)
	}
	properties = keepOnly(in, properties, func(p *syntax.Property) string { return p.Name })
	if in.Encoding == "nonempty" {
		validate(in, g, properties)
		g, properties[0] = g.Nonempty(properties)
	}
	return g, properties, nil
}

// validate compiles properties for their faults alone, before a reduction hides them.
func validate(in input, g *srml.Game, properties []*syntax.Property) {
	m := g.Lower(false, limit.NewMeter(in.ctx, 0))
	for _, p := range properties {
		m.Property(p)
	}
}

func (r gameReader) load(in input) (*Source, error) {
	if in.Encoding == "nonempty" { // its extra variables would serve a memoryless strategy as memory
		return nil, diag.Errorf(diag.Pos{}, "%s: the encoding nonempty is only for emit --to ibg", in.name)
	}
	g, properties, err := r.read(in)
	if err != nil {
		return nil, err
	}
	if in.Chain != nil {
		return nil, in.refuseChain()
	}
	m := g.Lower(in.Encoding == "naive", limit.NewMeter(in.ctx, 0))
	for _, p := range properties {
		m.Properties = append(m.Properties, m.Property(p))
	}
	n := narrator{m.Model, m.Scope, m.Watches(), m.Teller}
	return &Source{Model: m.Model, Warnings: g.Warnings, explain: n.explain, play: n.play}, nil
}

func (r gameReader) printIBG(in input) (string, error) {
	g, properties, err := r.read(in)
	if err != nil {
		return "", err
	}
	validate(in, g, properties)
	return g.Free().Text(properties), nil
}
