package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/run"
)

func (t *tool) checkCommand() *cli.Command {
	return command(cli.Command{
		Name: "check", Usage: "decide the properties of models", ArgsUsage: "FILE|FOLDER...", Action: t.check,
		Description: "Example: modelc check escrow.c -p 'AG EF held = 0'",
		Flags: slices.Concat(readingFlags(), []cli.Flag{
			oneOf("engine", "the `ENGINE` that decides", true, checker.Engines()...),
			oneOf("strategies", "the `MEMORY` of the strategies in an equilibrium", true, "recall", "memoryless"),
			oneOf("format", "the `FORMAT` of the report", true, "text", "json"),
			&cli.StringFlag{Name: "evidence", Usage: "save each trace or strategy as `FOLDER`/MODEL/PROPERTY.json and .dot"},
			&cli.BoolFlag{Name: "states", Usage: "count the reachable states", DisableDefaultText: true},
			&cli.BoolFlag{Name: "abstract", Usage: "decide each property on a smaller game with the same verdict", DisableDefaultText: true},
			&cli.StringSliceFlag{Name: "expect-fail", Usage: "exit 0 if the property `NAME` fails, and 1 if it holds"},
			&cli.BoolFlag{Name: "strict", Usage: "exit 1 on a warning", DisableDefaultText: true},
		}, limitFlags()),
	})
}

func (t *tool) check(c *cli.Context) error {
	bounds, err := limits(c)
	if err != nil {
		return err
	}
	if !c.Args().Present() {
		return misuse(c, "name a file or a folder to check")
	}
	writers := []report.Writer{report.NewText(t.stdout)}
	if c.String("format") == "json" {
		writers[0] = report.NewJSON(t.stdout)
	}
	if c.IsSet("evidence") {
		writers = append(writers, report.NewEvidence(c.String("evidence")))
	}
	job := run.Check{
		Reading: reading(c), Limits: bounds, Engine: c.String("engine"), CountStates: c.Bool("states"), ExpectFail: names(c, "expect-fail"), Stdin: t.stdin,
		WholeEvidence: c.IsSet("evidence"), Abstract: c.Bool("abstract"), Strategies: c.String("strategies"),
	}
	unmatched := slices.Clone(job.ExpectFail)
	job.Run(c.Context, c.Args().Slice(), func(m *report.Model) {
		if t.status = t.status.Worst(m.Status(c.Bool("strict"))); m.Err != nil {
			t.fail(m.Err)
			unmatched = nil
		}
		for _, w := range writers {
			if err := w.Add(m); err != nil {
				t.fail(err)
			}
		}
		for _, warning := range m.Warnings {
			fmt.Fprintln(t.stderr, report.Warning(m.File, warning))
		}
		for _, p := range m.Properties {
			unmatched = slices.DeleteFunc(unmatched, func(name string) bool { return name == p.Name })
		}
	})
	for _, w := range writers {
		if err := w.Close(); err != nil {
			return err
		}
	}
	if len(unmatched) > 0 {
		return fmt.Errorf("--expect-fail: there is no property called %s", unmatched[0])
	}
	return nil
}
