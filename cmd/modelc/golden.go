package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/golden"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/report"
)

func (t *tool) goldenCommand() *cli.Command {
	sub := func(name, usage string, action cli.ActionFunc, more ...cli.Flag) *cli.Command {
		root := &cli.StringFlag{Name: "root", Usage: "the `FOLDER` in which sources must lie", DefaultText: "the repository, else the golden folder's parent"}
		return command(cli.Command{Name: name, Usage: usage, Description: examples("modelc golden " + name + " models/"), ArgsUsage: "FILE|FOLDER...", Action: action, Flags: slices.Concat(more, []cli.Flag{root}, limitFlags())})
	}
	return command(cli.Command{
		Name: "golden", Usage: "compare emitted files with what their sources give now", Action: needCommand,
		Description: examples("modelc emit escrow.c -o models/escrow.smv", "modelc golden check models/"),
		Subcommands: []*cli.Command{
			sub("check", "print a unified diff for each file that differs", t.checkGolden,
				&cli.BoolFlag{Name: "verdicts", Usage: "also say which verdicts differ between the stored model and the new one", DisableDefaultText: true}),
			sub("update", "rewrite each file that differs", t.updateGolden),
		},
	})
}

func (t *tool) checkGolden(c *cli.Context) error {
	return t.eachGolden(c, golden.Check, "differ", func(path string, result golden.Result) {
		if fmt.Fprint(t.stdout, result.Diff); result.Meaning != nil {
			for _, line := range changesOf(result.Meaning) {
				fmt.Fprintln(t.stdout, diag.Printable(path+": "+line))
			}
		}
		t.status = t.status.Worst(report.Differs)
	})
}

// changesOf says that no verdict differs only if all are known.
func changesOf(meaning *golden.Meaning) (lines []string) {
	if meaning.Err != nil {
		return []string{"the verdicts were not compared: " + meaning.Err.Error()}
	}
	for _, p := range meaning.Properties {
		switch {
		case p.Stored == "":
			lines = append(lines, fmt.Sprintf("property %s is new: %s", p.Name, p.New))
		case p.New == "":
			lines = append(lines, fmt.Sprintf("property %s is gone; stored: %s", p.Name, p.Stored))
		case p.Stored == checker.Unknown || p.New == checker.Unknown:
			lines = append(lines, fmt.Sprintf("the verdict of %s may differ: stored %s, new %s", p.Name, p.Stored, p.New))
		case p.Stored != p.New:
			lines = append(lines, fmt.Sprintf("the verdict of %s differs: stored %s, new %s", p.Name, p.Stored, p.New))
		}
	}
	if lines == nil {
		return []string{fmt.Sprintf("no verdict differs; properties compared: %d", len(meaning.Properties))}
	}
	return lines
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
			result, err := compare(ctx, path, golden.Options{Root: c.String("root"), Verdicts: c.Bool("verdicts")})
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
