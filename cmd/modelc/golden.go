package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/golden"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/report"
)

func (t *tool) goldenCommand() *cli.Command {
	sub := func(name, usage string, action cli.ActionFunc) *cli.Command {
		root := &cli.StringFlag{Name: "root", Usage: "the `FOLDER` in which sources must lie", DefaultText: "the repository, else the golden folder's parent"}
		return command(cli.Command{Name: name, Usage: usage, ArgsUsage: "FILE|FOLDER...", Action: action, Flags: append(limitFlags(), root)})
	}
	return command(cli.Command{
		Name: "golden", Usage: "compare emitted files with what their sources give now", Action: needCommand,
		Subcommands: []*cli.Command{
			sub("check", "print a unified diff for each file that differs", t.checkGolden),
			sub("update", "rewrite each file that differs", t.updateGolden),
		},
	})
}

func (t *tool) checkGolden(c *cli.Context) error {
	return t.eachGolden(c, golden.Check, "differ", func(_ string, result golden.Result) {
		fmt.Fprint(t.stdout, result.Diff)
		t.status = t.status.Worst(report.Differs)
	})
}

func (t *tool) updateGolden(c *cli.Context) error {
	return t.eachGolden(c, golden.Update, "updated", func(path string, _ golden.Result) {
		fmt.Fprintln(t.stdout, "updated", diag.Printable(path))
	})
}

type comparison func(context.Context, string, golden.Options) (golden.Result, error)

func (t *tool) eachGolden(c *cli.Context, compare comparison, verb string, differs func(string, golden.Result)) error {
	bounds, err := limits(c)
	if err != nil {
		return err
	}
	if !c.Args().Present() {
		return misuse(c, "name a golden file or a folder of them")
	}
	matching, differing := 0, 0
	for _, operand := range c.Args().Slice() {
		paths, err := golden.Find(operand)
		if err != nil {
			t.fail(err)
		}
		for _, path := range paths {
			t.progress("emitting " + path)
			ctx, release := bounds.Bind(c.Context)
			result, err := compare(ctx, path, golden.Options{Root: c.String("root")})
			switch release(); {
			case err != nil:
				t.account(report.Failed(path, err))
			case result.Diff == "":
				matching++
			default:
				differing++
				differs(path, result)
			}
		}
	}
	if matching+differing > 0 {
		fmt.Fprintf(t.stdout, "match: %d, %s: %d\n", matching, verb, differing)
	}
	return nil
}
