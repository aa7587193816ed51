package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/run"
)

func (t *tool) simulateCommand() *cli.Command {
	return command(cli.Command{
		Name: "simulate", Usage: "show one run of a model: random, chosen step by step, or saved", ArgsUsage: "FILE", Action: t.simulate,
		Description: examples(
			"modelc simulate escrow.c --steps 10 --seed 7",
			"modelc simulate escrow.c --interactive",
			"modelc simulate token.c --replay evidence/token/supply.json -D FIXED"),
		Flags: slices.Concat([]cli.Flag{
			&cli.IntFlag{Name: "steps", Usage: "take `N` steps", Value: 20, DefaultText: "20, or none after --replay", Base: 10},
			&cli.Uint64Flag{Name: "seed", Usage: "the `NUMBER` that decides random choices", Value: 1, Base: 10},
			&cli.BoolFlag{Name: "interactive", Aliases: []string{"i"}, Usage: "ask for each choice", DisableDefaultText: true},
			&cli.StringFlag{Name: "replay", Usage: "begin with the run in a `FILE` of evidence, or in NuSMV's XML trace"},
			oneOf("format", "the `FORMAT` of the run", true, "text", "json"),
		}, readingFlags(), limitFlags()),
	})
}

func (t *tool) simulate(c *cli.Context) error {
	bounds, err := limits(c)
	if err != nil {
		return err
	}
	s := run.Simulation{
		Reading: reading(c), Limits: bounds, Path: c.Args().First(), Replay: c.String("replay"), Steps: c.Int("steps"), Seed: c.Uint64("seed"),
		Interactive: c.Bool("interactive"), JSON: c.String("format") == "json", Stdin: t.stdin, Stdout: t.stdout, Stderr: t.stderr,
	}
	switch {
	case c.NArg() != 1:
		return misuse(c, "name one file to simulate")
	case s.Steps < 0:
		return misuse(c, "--steps cannot be negative")
	case s.Interactive && s.Path == run.Stdin:
		return misuse(c, "--interactive reads its answers from standard input, so the model must be a file")
	case !c.IsSet("steps") && (s.Interactive || s.Replay != ""):
		s.Steps = 0
	}
	if !s.Interactive {
		t.progress("simulating " + s.Path)
	}
	if err := s.Run(c.Context); err != nil {
		t.account(report.Failed(s.Path, err))
	}
	return nil
}
