// Package smv reads the language of NuSMV, as docs/reading-smv.md describes it.
//
// Modules are flattened into a tree of names. Expressions are then compiled in a draft model, in which each variable
// has a choice for its next value and every section is a relation. That is where partial operators are checked, over all
// valuations. Last, the relations are solved as far as they are functions, and the draft is copied into the real model.
//
// Bad input is reported by a panic with a *diag.Error, for limit.Catch.
package smv

import (
	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

const (
	maxCopies = 1_000_000  // variables, or instances
	maxNodes  = 10_000_000 // tokens, or operators once modules and arrays are written out
	maxSteps  = 10_000     // that the bounded operators of one property unroll
)

// A Reader holds one file, from Read to Lower.
type Reader struct {
	// Properties are the file's own, in the order of their verdicts. They have no Formula; Lower knows what they say.
	Properties []*syntax.Property

	meter *limit.Meter
	draft *ir.Model
	b     *ir.Builder // of the draft

	hierarchy
	storage
	evaluation
	terms
	system
	prover *prover
	claims map[*syntax.Property]func() claim
}

// Read checks all of a file but its properties.
func Read(source *diag.File, meter *limit.Meter) *Reader {
	source = diag.NewFile(source.Name, norm.NFC.String(source.Text))
	draft := ir.New(diag.Stem(source.Name))
	r := &Reader{
		meter: meter, draft: draft, b: draft.Builder(), terms: newTerms(), prover: newProver(draft, meter),
		system: system{equations: map[*ir.Expr][]equation{}}, claims: map[*syntax.Property]func() claim{},
	}
	r.flatten(newParser(source, source.Text, source.Start(), meter).modules(), source.Start())
	r.addVariables()
	r.checkDefines()
	r.addAssignments()
	r.addConstraints()
	r.listProperties()
	r.restoreNames(source)
	return r
}
