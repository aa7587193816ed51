package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/ir"
)

// A Check is the check command with its options.
type Check struct {
	options.Reading
	Limits
	Engine      string
	CountStates bool
	Abstract    bool
	Strategies  string
	ExpectFail  []string
	// WholeEvidence lists strategies that are too large for a report.
	WholeEvidence bool
	Stdin         io.Reader
}

// Run checks each file, and each model under each folder. One bad file never stops the others.
func (c Check) Run(ctx context.Context, paths []string, done func(*report.Model)) {
	for _, path := range paths {
		models, err := c.expand(path)
		if err != nil {
			done(report.Failed(path, err))
		}
		for _, model := range models {
			done(c.one(ctx, model))
		}
	}
}

func (c Check) expand(path string) ([]string, error) {
	if path == Stdin || !files.IsFolder(path) {
		return []string{path}, nil
	}
	models, err := files.Walk(path, func(file string) (bool, error) {
		if !frontend.HasModelExtension(file) {
			return false, nil
		}
		// A file that cannot be read is kept, to be reported in its turn.
		emitted, _ := files.IsEmitted(file)
		if emitted {
			return false, nil
		}
		data, err := files.Read(file)
		language := frontend.LanguageOf(file, data)
		return err != nil || language != "" && (c.Language == "" || language == c.Language), nil
	})
	if err == nil && len(models) == 0 {
		err = fmt.Errorf("%s: there is no model in this folder", path)
	}
	return models, err
}

func (c Check) one(ctx context.Context, path string) *report.Model {
	in, err := read(path, c.Reading, c.Stdin)
	if err != nil {
		return report.Failed(path, err)
	}
	ctx, release := c.Bind(ctx)
	defer release()
	source, err := in.load(ctx)
	if err != nil {
		return report.Failed(path, err)
	}
	found, err := checker.Check(ctx, source.Model, checker.Options{Engine: c.Engine, MaxMemory: c.forEngines(), CountStates: c.CountStates, Abstract: c.Abstract, Strategies: c.Strategies})
	if err != nil {
		return report.Failed(path, err)
	}
	model := &report.Model{File: path, Reentry: source.Reentry, Chain: source.Chain, Warnings: append([]string{}, slices.Concat(source.Warnings, found.Warnings)...), Properties: []report.Property{}}
	if model.Incomplete = c.CountStates && found.ReachableStates == nil; found.ReachableStates != nil {
		model.ReachableStates = found.ReachableStates.String()
	}
	if len(found.Results) == 0 {
		model.Warnings = append(model.Warnings, "the model has no property")
	}
	for i, result := range found.Results {
		p := source.Model.Properties[i]
		property := report.Property{
			Name: p.Name, Formula: p.Text, Verdict: result.Verdict, Engine: result.Engine, Seconds: float64(result.Time.Microseconds()) / 1e6,
			ConcreteStates: result.ConcreteStates, AbstractStates: result.AbstractStates,
			Reason: result.Reason, ExpectedToFail: slices.Contains(c.ExpectFail, p.Name),
		}
		if result.Trace != nil {
			c.explain(ctx, source, i, result.Trace, &property)
			model.Incomplete = model.Incomplete || c.WholeEvidence && property.Evidence == nil
		}
		if property.Verdict != checker.Unknown {
			property.Summary = source.Summarize(i, result.Verdict == checker.Holds, property.Evidence)
		}
		if result.NoEquilibrium {
			property.Summary = "The game has no equilibrium."
		}
		model.Properties = append(model.Properties, property)
	}
	return model
}

// explain adds the evidence. A limit costs only that, but a strategy that is wrong costs the verdict.
func (c Check) explain(ctx context.Context, source *frontend.Source, index int, trace *ir.Trace, p *report.Property) {
	options := frontend.ExplainOptions{MaxNodes: report.MaxListed}
	if c.WholeEvidence {
		options.MaxNodes = 0
	}
	switch told, err := source.Explain(ctx, index, trace, options); {
	case err == nil:
		p.Evidence = told
	case errors.Is(err, frontend.ErrTooLarge):
		p.Note = report.TooLarge
	case limit.IsReached(err):
		p.Note = "the evidence was not listed: " + err.Error()
	default:
		p.Verdict, p.Reason = checker.Unknown, fmt.Sprintf("internal error: the evidence of the %s engine was rejected: %v", p.Engine, err)
	}
}
