package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/run"
)

func (t *tool) crosscheckCommand() *cli.Command {
	return command(cli.Command{
		Name: "crosscheck", Usage: "compare the verdicts of the engines, of emitted text that is read back, and of the real checkers",
		ArgsUsage: "FILE|FOLDER|@LIST...", Action: t.crosscheck,
		Description: examples("modelc crosscheck contracts/", "modelc crosscheck escrow.c --with smv,nusmv --timeout 5m"),
		Flags: slices.Concat(readingFlags(), []cli.Flag{
			&cli.StringSliceFlag{Name: "with", Usage: "compare the default engine with just the `JUDGES` named: " + strings.Join(checker.Judges(), ","), DefaultText: "all"},
			&cli.BoolFlag{Name: "optimize", Usage: "compare the text of emit --optimize", DisableDefaultText: true},
			&cli.StringFlag{Name: "evidence", Usage: "save the files that reproduce a disagreement in `FOLDER`/MODEL", Value: "modelc-crosscheck"},
			toolFlag(), formatFlag(),
		}, batchFlags(), limitFlags()),
	})
}

func toolFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "tool", Usage: "run a real checker that is not on the PATH: `NAME=PATH`, as in nusmv=/opt/bin/NuSMV", KeepSpace: true}
}

func toolPaths(c *cli.Context) (map[string]string, error) {
	paths, known := map[string]string{}, peer.Names(peer.Tools)
	for _, text := range c.StringSlice("tool") {
		name, path, _ := strings.Cut(text, "=")
		if paths[strings.ToLower(name)] = path; path == "" || !slices.Contains(known, strings.ToLower(name)) {
			return nil, misuse(c, "--tool: %q is not NAME=PATH, with one of the names %s", text, strings.Join(known, ", "))
		}
	}
	return paths, nil
}

func (t *tool) crosscheck(c *cli.Context) error {
	with := names(c, "with")
	for _, name := range with {
		if !slices.Contains(checker.Judges(), name) && name != "auto" {
			return misuse(c, "--with takes %s, not %q", strings.Join(checker.Judges(), ", "), name)
		}
	}
	isCompared := false
	return t.runBatch(c, &run.Check{Cross: &run.Crosscheck{With: with, Optimize: c.Bool("optimize")}}, func(m *report.Model) {
		isCompared = isCompared || slices.ContainsFunc(m.Properties, func(p report.Property) bool { return p.Crosscheck.Agreement != checker.Uncompared })
	}, func() *report.Model {
		if isCompared || t.status != report.OK {
			return nil
		}
		return report.Failed("crosscheck", &limit.Reached{Cause: errors.New("nothing was compared")})
	})
}
