package main

import (
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/run"
)

func (t *tool) emitCommand() *cli.Command {
	return command(cli.Command{
		Name: "emit", Usage: "write a model for another tool, or show a stage of its translation", ArgsUsage: "FILE", Action: t.emit,
		Description: examples("modelc emit escrow.c -o escrow.smv", "modelc emit escrow.c --to dot | dot -Tsvg > escrow.svg"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "to", Usage: "the `TARGET`, if the output's extension does not tell: " + options.FormatNames()},
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`", DefaultText: "standard output"},
			&cli.BoolFlag{Name: "optimize", Usage: "drop the variables, bits and steps that no property depends on", DisableDefaultText: true},
			oneOf("graph", "what `GRAPH` the target dot draws, if not the first that the model has", false, "control", "states"),
		}, readingFlags(), limitFlags()),
	})
}

func (t *tool) emit(c *cli.Context) error {
	bounds, err := limits(c)
	if err != nil {
		return err
	}
	if c.NArg() != 1 {
		return misuse(c, "name one file to emit")
	}
	output := c.String("output")
	if output == "-" {
		output = ""
	}
	emission := options.Emission{Source: c.Args().First(), Target: c.String("to"), Optimize: c.Bool("optimize"), Graph: c.String("graph"), Reading: reading(c)}
	if !c.IsSet("to") {
		emission.Target = options.TargetOf(output)
	}
	if _, err := emission.Format(); err != nil && c.IsSet("to") {
		return misuse(c, "--to: %v", err)
	} else if err != nil {
		return misuse(c, "give --to with one of %s", options.FormatNames())
	}
	if emission.Graph != "" && emission.Target != "dot" {
		return misuse(c, "--graph goes only with --to dot")
	}
	// Nearly all that a translation allocates stays in use, so the usual room for garbage would only add to the peak.
	debug.SetGCPercent(40)
	t.progress("emitting " + emission.Source)
	ctx, release := bounds.Bind(c.Context)
	defer release()
	return run.Emit(ctx, emission, output, t.stdin, t.stdout, func(warning string) { fmt.Fprintln(t.stderr, report.Warning(emission.Source, warning)) })
}
