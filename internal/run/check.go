package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/replay"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Check is the options with which one model is checked. It goes to a worker as JSON.
type Check struct {
	options.Reading
	Limits
	Cross       *Crosscheck
	Tools       map[string]string
	Engine      string
	CountStates bool
	Abstract    bool
	Strategies  string
	Strict      bool
	// The model must have the properties in OwnExpectFail. Those in ExpectFail may belong to other models.
	ExpectFail, OwnExpectFail []string
}

// A task is the work on one model.
type task struct {
	Check
	Path     []byte // JSON would change a string that is not UTF-8
	Stdin    []byte
	Jobs     int
	Evidence string        // the model's own folder, or ""
	Refusal  *report.Model // the result, if it is known beforehand
}

func (t task) do(ctx context.Context) *report.Model {
	if t.Refusal != nil {
		return t.Refusal
	}
	model := &report.Model{File: string(t.Path), Strict: t.Strict, Warnings: []string{}, Properties: []report.Property{}}
	if err := t.check(ctx, model); err != nil {
		model.Fail(err)
	}
	return model
}

func (t task) check(ctx context.Context, model *report.Model) (err error) {
	defer limit.Catch(&err)
	in, err := read(model.File, t.Reading, bytes.NewReader(t.Stdin))
	if err != nil {
		return err
	}
	model.Digest = report.Digest(in.data)
	ctx, release := t.Bind(ctx)
	defer release()
	began := time.Now()
	source, err := in.load(ctx)
	if err != nil {
		return err
	}
	for _, name := range t.OwnExpectFail {
		if !slices.ContainsFunc(source.Model.Properties, func(p ir.Property) bool { return p.Name == name }) {
			return diag.Errorf(diag.Pos{}, "%s: --expect-fail: there is no property called %s", model.File, name)
		}
	}
	model.Reentry, model.Chain, model.Warnings = source.Reentry, source.Chain, append(model.Warnings, source.Warnings...)
	if len(source.Model.Properties) == 0 {
		model.Warnings = append(model.Warnings, "the model has no property")
	}
	if t.Cross != nil {
		return t.crosscheck(ctx, in, source.Model, model)
	}
	found, err := checker.Check(ctx, source.Model, t.checking())
	if err != nil {
		return err
	}
	model.Warnings = append(model.Warnings, found.Warnings...)
	if model.Incomplete = t.CountStates && found.ReachableStates == nil; found.ReachableStates != nil {
		model.ReachableStates = found.ReachableStates.String()
	}
	for i, result := range found.Results {
		if source.Model.Properties[i].Formula.Has(ir.Nash) && result.Trace != nil && solved.EquilibriumOf(result.Trace) == nil {
			result.Trace = nil // it is the start alone, which shows nothing about equilibria
		}
		property := t.property(ctx, source, i, result)
		property.Line = in.lineOf(source.Model.Properties[i].Pos)
		model.Incomplete = model.Incomplete || t.Evidence != "" && result.Trace != nil && property.Evidence == nil
		model.Properties = append(model.Properties, property)
	}
	err = t.saveEvidence(ctx, source, found, model)
	if !found.NoPath {
		t.warnOfVacuity(ctx, in, source, model, time.Since(began))
	}
	return err
}

func (t task) checking() checker.Options {
	return checker.Options{Engine: t.Engine, Jobs: t.Jobs, Tools: t.Tools, MaxMemory: t.forEngines(), CountStates: t.CountStates, Abstract: t.Abstract, Strategies: t.Strategies}
}

func (t task) property(ctx context.Context, source *frontend.Source, index int, result checker.Result) report.Property {
	p := source.Model.Properties[index]
	property := report.Property{
		Name: p.Name, Formula: p.Text, Verdict: result.Verdict, Engine: result.Engine, Seconds: float64(result.Time.Microseconds()) / 1e6,
		ConcreteStates: result.ConcreteStates, AbstractStates: result.AbstractStates,
		Reason: result.Reason, ExpectedToFail: slices.Contains(t.ExpectFail, p.Name) || slices.Contains(t.OwnExpectFail, p.Name),
	}
	if result.Trace != nil {
		t.explain(ctx, source, index, result.Trace, &property)
	} else if result.Verdict == checker.Fails && !p.Formula.Has(ir.Nash) {
		property.Note = "the engine " + result.Engine + " gave no trace that shows it"
	}
	if property.Verdict != checker.Unknown {
		property.Summary = source.Summarize(index, result.Verdict == checker.Holds, property.Evidence)
	}
	if p.Formula.Has(ir.Nash) && property.Verdict != checker.Unknown {
		property.Summary = t.aboutEquilibria(p.Formula, result)
	}
	return property
}

func (t task) aboutEquilibria(f *ir.Formula, result checker.Result) string {
	kind := ""
	if t.Strategies == "memoryless" {
		kind = "memoryless "
	}
	switch {
	case result.NoEquilibrium:
		return "The game has no " + kind + "equilibrium."
	case f.Op() == ir.Nash && result.Verdict == checker.Fails:
		return "No " + kind + "equilibrium has such a run."
	case kind != "":
		return "Strategies and deviations are memoryless."
	}
	return ""
}

// explain adds the evidence. A limit costs only that, but a strategy that is wrong costs the verdict.
func (t task) explain(ctx context.Context, source *frontend.Source, index int, trace *ir.Trace, p *report.Property) {
	options := frontend.ExplainOptions{MaxNodes: report.MaxListed}
	if t.Evidence != "" {
		options.MaxNodes = 0
	}
	switch told, err := source.Explain(ctx, index, trace, options); {
	case err == nil:
		p.Evidence = told.(story.Evidence)
	case errors.Is(err, frontend.ErrTooLarge):
		p.Note = report.TooLarge
	case limit.IsReached(err):
		p.Note = "the evidence was not listed: " + err.Error()
	default:
		p.Verdict, p.Reason = checker.Unknown, fmt.Sprintf("internal error: the evidence of the %s engine was rejected: %v", p.Engine, err)
	}
}

func (t task) saveEvidence(ctx context.Context, source *frontend.Source, found *checker.Report, model *report.Model) error {
	names := report.FileNames{}
	for i, p := range model.Properties {
		stem := filepath.Join(t.Evidence, names.Claim(p.Name))
		if t.Evidence == "" || p.Evidence == nil {
			continue
		}
		label := report.Label{
			File: model.File, Name: p.Name, Formula: p.Formula, Verdict: p.Verdict,
			Options: standalone(t.Reading, source.Model), Run: replay.Record(source.Model, replay.PlayOut(source.Model, found.Results[i].Trace, limit.NewMeter(ctx, 0))),
		}
		if err := label.Save(stem, p.Evidence); err != nil {
			return err
		}
	}
	return nil
}

// standalone returns options that give the same model and name no file.
func standalone(r options.Reading, m *ir.Model) options.Reading {
	if len(r.PropertyFiles) > 0 {
		r.Properties, r.PropertyFiles = nil, nil
		for _, p := range m.Properties {
			r.Properties = append(r.Properties, syntax.Quote(p.Name)+": "+p.Text)
		}
	}
	return r
}
