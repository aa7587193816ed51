package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/ir"
)

// A Crosscheck turns a Check into a comparison of verdicts.
type Crosscheck struct {
	With     []string
	Optimize bool
}

func (t task) crosscheck(ctx context.Context, in input, m *ir.Model, model *report.Model) error {
	found, err := checker.Crosscheck(ctx, m, checker.CrossOptions{
		With: t.Cross.With, Optimize: t.Cross.Optimize, MaxMemory: t.forEngines(), Jobs: t.Jobs, Tools: t.Tools,
	})
	if err != nil {
		return err
	}
	for i, p := range m.Properties {
		model.Properties = append(model.Properties, report.Compared(p.Name, p.Text, in.lineOf(p.Pos), found.Comparisons[i]))
	}
	if found.Files != nil {
		model.Saved, err = t.saveReproduction(found.Files, model)
	}
	// The judges share the time, but what else ends the work has kept some from being heard.
	if errors.Is(ctx.Err(), context.Canceled) {
		return &limit.Reached{Cause: context.Cause(ctx)}
	}
	return err
}

// saveReproduction takes a new folder, so that it replaces nothing.
func (t task) saveReproduction(texts map[string][]byte, model *report.Model) (folder string, err error) {
	if err := os.MkdirAll(filepath.Dir(t.Evidence), 0o777); err != nil {
		return "", files.Plain(filepath.Dir(t.Evidence), err)
	}
	folder = t.Evidence
	for n := 2; ; n++ {
		if err = os.Mkdir(folder, 0o777); !os.IsExist(err) {
			break
		}
		folder = fmt.Sprint(t.Evidence, "-", n)
	}
	if err != nil {
		return "", files.Plain(folder, err)
	}
	all := []files.File{{Path: filepath.Join(folder, "verdicts.txt"), Data: []byte(model.Table())}}
	for name, data := range texts {
		all = append(all, files.File{Path: filepath.Join(folder, name), Data: data})
	}
	return folder, files.WriteAll(all...)
}
