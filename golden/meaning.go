package golden

// This file reads a stored text and the new one back, and compares their verdicts.

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/run"
)

// A Meaning has the verdicts of the properties of either text: those of the stored one, and then the new ones.
type Meaning struct {
	Properties []Verdicts
	// Err, if it is not nil, says why they could not be compared.
	Err error
}

// Verdicts are those of one property, which is known by its name. A text that lacks it has "".
type Verdicts struct {
	Name        string
	Stored, New checker.Verdict
}

func (g goldenFile) meaning(ctx context.Context) *Meaning {
	if !slices.Contains(frontend.Languages(), g.emission.Target) {
		return &Meaning{Err: fmt.Errorf("modelc does not read %s", g.emission.Target)}
	}
	stored, fresh, err := g.withSiblings(ctx)
	if err != nil {
		return &Meaning{Err: err}
	}
	meaning := &Meaning{}
	err = g.decide(ctx, stored, func(name string, verdict checker.Verdict) {
		meaning.Properties = append(meaning.Properties, Verdicts{Name: name, Stored: verdict})
	})
	if err != nil {
		return &Meaning{Err: fmt.Errorf("in the stored text: %w", err)}
	}
	err = g.decide(ctx, fresh, func(name string, verdict checker.Verdict) {
		if i := slices.IndexFunc(meaning.Properties, func(v Verdicts) bool { return v.Name == name }); i >= 0 {
			meaning.Properties[i].New = verdict
		} else {
			meaning.Properties = append(meaning.Properties, Verdicts{Name: name, New: verdict})
		}
	})
	if err != nil {
		return &Meaning{Err: fmt.Errorf("in the new text: %w", err)}
	}
	return meaning
}

// withSiblings returns the model and, if it has one beside it, the specification.
func (g goldenFile) withSiblings(ctx context.Context) (stored, fresh []frontend.PropertyFile, err error) {
	parts := []string{g.emission.Target, "spec"}
	if g.emission.Part == "" {
		parts = []string{""}
	}
	for _, part := range parts {
		file := g
		if part != g.emission.Part {
			if file, err = g.sibling(ctx, part); err != nil {
				return nil, nil, err
			}
		}
		stored = append(stored, frontend.PropertyFile{Name: file.path, Data: []byte(file.stored)})
		fresh = append(fresh, frontend.PropertyFile{Name: file.path, Data: []byte(file.fresh)})
	}
	return stored, fresh, nil
}

// sibling returns another part of the same emission.
func (g goldenFile) sibling(ctx context.Context, part string) (goldenFile, error) {
	g.path, g.emission.Part = strings.TrimSuffix(g.path, filepath.Ext(g.path))+"."+part, part
	data, err := files.Read(g.path)
	if err != nil {
		return g, err
	}
	body, err := run.Body(ctx, g.emission, g.path)
	g.stored, g.fresh = string(data), g.header+string(body)
	return g, err
}

func (g goldenFile) decide(ctx context.Context, texts []frontend.PropertyFile, each func(name string, verdict checker.Verdict)) error {
	reading := frontend.Options{Language: g.emission.Target}
	if len(texts) > 1 {
		reading.Specification = &texts[1]
	}
	source, err := frontend.Load(ctx, texts[0].Name, texts[0].Data, reading)
	if err != nil {
		return err
	}
	report, err := checker.Check(ctx, source.Model, checker.Options{})
	if err != nil {
		return err
	}
	for i, p := range source.Model.Properties {
		each(p.Name, report.Results[i].Verdict)
	}
	return nil
}
