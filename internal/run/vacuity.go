package run

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/vacuity"
	"github.com/modelc/modelc/ir"
)

// warnOfVacuity may take about as long as the verdicts did. Under --strict the exit status depends on it,
// so then only the model's limits bind it, and a question that stays open makes the model incomplete.
func (t task) warnOfVacuity(ctx context.Context, in input, source *frontend.Source, model *report.Model, spent time.Duration) {
	if !t.Strict {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 2*time.Second+spent)
		defer cancel()
	}
	warn := func(line, column int, text string) {
		if line > 0 {
			text = fmt.Sprintf("%s:%d:%d: %s", model.File, line, column, text)
		}
		model.Warnings = append(model.Warnings, text)
	}
	language, isGiven := cmp.Or(t.Language, frontend.LanguageOf(in.name, in.data)), len(t.Properties)+len(t.PropertyFiles) > 0
	options := t.checking()
	options.CountStates, options.Abstract, options.Strategies = false, false, ""

	var holding []ir.Property
	for i, p := range source.Model.Properties {
		// What modelc asks by itself has no position, or is a composition.
		if model.Properties[i].Verdict == checker.Holds && p.Pos.Filename() != "" && (isGiven || language != "services") {
			holding = append(holding, p)
		}
	}
	search := vacuity.Search{Language: language, Load: in.loadWith, Options: options}
	findings, err := search.Find(ctx, holding)
	for _, f := range findings {
		warn(in.lineOf(f.Property.Pos), f.Property.Pos.Column(), f.Property.Name+" holds vacuously: "+f.Reason)
	}

	namesError := func(p ir.Property) bool { return errorWord.MatchString(p.Text) }
	if isGiven && (language == "minic" || language == "pdl") && !slices.ContainsFunc(source.Model.Properties, namesError) {
		trace, open := vacuity.ReachError(ctx, source.Model, options)
		if err = cmp.Or(err, open); trace != nil {
			told, _ := source.Explain(ctx, -1, trace, frontend.ExplainOptions{})
			warn(lineOfError(told.(*story.Story).Steps), 1, "an error is reachable, and no property checks for it; add -p 'AG !error'")
		}
	}
	if err != nil && t.Strict && !slices.ContainsFunc(model.Properties, func(p report.Property) bool { return p.Verdict == checker.Unknown }) {
		model.Fail(&limit.Reached{Cause: fmt.Errorf("the search for vacuity did not end: %v", err)})
	}
}

var errorWord = regexp.MustCompile(`(^|[^\w."])error\b`)

func lineOfError(steps []story.Step) int {
	for _, step := range steps {
		if step.Error != "" {
			return step.Line
		}
		if line := lineOfError(step.Statements); line > 0 {
			return line
		}
	}
	return 0
}

func (in input) loadWith(ctx context.Context, properties []string) (*ir.Model, error) {
	in.options.Properties, in.options.PropertyFiles, in.options.Only = properties, nil, nil
	source, err := in.load(ctx)
	if err != nil {
		return nil, err
	}
	return source.Model, nil
}

// lineOf returns 0 for a position outside the model's file.
func (in input) lineOf(pos ir.Pos) int {
	if pos.Filename() != in.name {
		return 0
	}
	return pos.Line()
}
