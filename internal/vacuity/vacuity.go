// Package vacuity finds properties that hold for a reason that their author hardly meant.
//
// The IR has no trace of an implication between two conditions, or of a modality in a program. So the questions are
// made from a property's text, and the model is loaded again with them.
package vacuity

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Search says how to ask about one file.
type Search struct {
	// Language is the file's, as frontend.Languages has it.
	Language string
	// Load reads the file with other properties.
	Load    func(ctx context.Context, properties []string) (*ir.Model, error)
	Options checker.Options
}

// A Finding says why a property is vacuous.
type Finding struct {
	Property ir.Property
	Reason   string
}

// An inquiry is a property in the common syntax, with its suspects.
type inquiry struct {
	ir.Property
	formula  *syntax.Expr
	suspects []*suspect
}

// Find examines properties that hold. An error means that some question stayed open; the findings stand all the same.
// It passes over a property that the common syntax cannot express, or would read in another way.
func (s Search) Find(ctx context.Context, properties []ir.Property) ([]Finding, error) {
	var all []inquiry
	for _, p := range properties {
		if q, err := s.open(p); err == nil && len(q.suspects) > 0 {
			all = append(all, q)
		}
	}
	return s.ask(ctx, all)
}

func (s Search) open(p ir.Property) (q inquiry, err error) {
	defer limit.Catch(&err)
	text := diag.NewFile("", respell(p.Text, s.Language))
	dialect := syntax.Dialect{FreeNames: true, Wallets: s.Language == "wcgs" || s.Language == "vitamin"}
	formula := dialect.ParseProperty(text, text.Text, text.Start()).Formula
	if p.Invariant && !formula.Has(func(e *syntax.Expr) bool { return e.Op >= syntax.Until }) {
		formula = apply(syntax.All, apply(syntax.Always, formula))
	}
	// Each query repeats the way to its suspect, so a long chain would make a text of quadratic size.
	const largest = 2000
	if formula.Size() > largest {
		return q, errors.New("too large")
	}
	return inquiry{p, formula, suspectsIn(formula)}, nil
}

func (s Search) ask(ctx context.Context, all []inquiry) (found []Finding, err error) {
	if len(all) == 0 {
		return nil, nil
	}
	var texts []string
	for _, q := range all {
		texts = append(texts, q.formula.String())
		for _, suspect := range q.suspects {
			texts = append(texts, suspect.query.String())
		}
	}
	m, err := s.Load(ctx, texts)
	switch {
	case limit.IsReached(err):
		return nil, err
	case err != nil && len(all) == 1:
		return nil, nil
	case err != nil:
		first, errFirst := s.ask(ctx, all[:len(all)/2])
		second, errSecond := s.ask(ctx, all[len(all)/2:])
		return append(first, second...), errors.Join(errFirst, errSecond)
	}
	var queries []ir.Property
	loaded := m.Properties
	all = slices.DeleteFunc(slices.Clone(all), func(q inquiry) bool {
		again, own := loaded[0], loaded[1:1+len(q.suspects)]
		if loaded = loaded[1+len(own):]; !sameClaim(q.Property, again) {
			return true
		}
		for _, query := range own {
			// An invariant is read in states that start no path too.
			if body := invariantBody(query); q.Invariant && body != nil {
				query.Formula, query.Invariant = body, true
			}
			queries = append(queries, query)
		}
		return false
	})
	report, err := checker.Check(ctx, pass.WithProperties(m, queries), s.Options)
	if err != nil {
		return nil, err
	}
	results, isIdle := report.Results, map[*suspect]bool{}
	for _, q := range all {
		for _, suspect := range q.suspects {
			switch isIdle[suspect] = results[0].Verdict == checker.Holds; {
			case isIdle[suspect.outer]:
				isIdle[suspect] = true
			case isIdle[suspect]:
				found = append(found, Finding{q.Property, suspect.reason})
			case results[0].Verdict == checker.Unknown:
				err = fmt.Errorf("%s: %s", q.Name, results[0].Reason)
			}
			results = results[1:]
		}
	}
	return found, err
}

// ReachError returns a run that ends in a program's error sink, or nil if there is none.
func ReachError(ctx context.Context, m *ir.Model, options checker.Options) (*ir.Trace, error) {
	i := slices.IndexFunc(m.Defines, func(d ir.Define) bool { return d.FullName() == "error" })
	if i < 0 || m.Defines[i].Expr.IsFalse() {
		return nil, nil
	}
	safe := ir.Property{Name: "safe", Formula: ir.NewAtom(m.Builder().Not(m.Defines[i].Expr)), Invariant: true}
	report, err := checker.Check(ctx, pass.WithProperties(m, []ir.Property{safe}), options)
	if err != nil {
		return nil, err
	}
	switch result := report.Results[0]; result.Verdict {
	case checker.Unknown:
		return nil, fmt.Errorf("AG !error: %s", result.Reason)
	case checker.Fails:
		return result.Trace, nil
	}
	return nil, nil
}
