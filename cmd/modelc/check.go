package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/run"
)

func (t *tool) checkCommand() *cli.Command {
	return command(cli.Command{
		Name: "check", Usage: "decide the properties of models", ArgsUsage: "FILE|FOLDER|@LIST...", Action: t.check,
		Description: examples(
			"modelc check escrow.c -p 'AG EF held = 0'",
			"modelc check contracts/ --timeout 1m --format junit > results.xml",
			"modelc check @models.txt --shard 2/8 --format json > shard-2.json"),
		Flags: slices.Concat(readingFlags(), []cli.Flag{
			oneOf("engine", "the `ENGINE` that decides", true, checker.Engines()...),
			oneOf("strategies", "the `MEMORY` of the strategies in an equilibrium", true, "recall", "memoryless"),
			toolFlag(), formatFlag(),
			&cli.StringFlag{Name: "evidence", Usage: "save each trace or strategy as `FOLDER`/MODEL/PROPERTY.json and .dot"},
			&cli.BoolFlag{Name: "states", Usage: "count the reachable states", DisableDefaultText: true},
			&cli.BoolFlag{Name: "abstract", Usage: "decide each property on a smaller game with the same verdict", DisableDefaultText: true},
			expectFailFlag(), strictFlag(),
		}, batchFlags(), limitFlags()),
	})
}

func (t *tool) workerCommand() *cli.Command {
	return command(cli.Command{Name: run.WorkerCommand, Hidden: true, Action: func(c *cli.Context) error { return run.Serve(c.Context, t.stdin, t.stdout) }})
}

func expectFailFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "expect-fail", Usage: "exit 0 if the property `NAME` fails, and 1 if it holds"}
}

func batchFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "use `N` cores", Value: runtime.GOMAXPROCS(0), DefaultText: "all", Base: 10},
		&cli.StringFlag{Name: "shard", Usage: "take only part `I/N` of the models; I counts from 0 or from 1"},
	}
}

func (t *tool) check(c *cli.Context) error {
	common := &run.Check{
		Engine: c.String("engine"), CountStates: c.Bool("states"), ExpectFail: names(c, "expect-fail"),
		Abstract: c.Bool("abstract"), Strategies: c.String("strategies"), Strict: c.Bool("strict"),
	}
	unmatched := slices.Clone(common.ExpectFail)
	return t.runBatch(c, common, func(m *report.Model) {
		unmatched = slices.DeleteFunc(unmatched, func(name string) bool {
			return m.Error != nil || slices.ContainsFunc(m.Properties, func(p report.Property) bool { return p.Name == name })
		})
	}, func() *report.Model {
		if len(unmatched) == 0 {
			return nil
		}
		return report.Failed("--expect-fail", fmt.Errorf("--expect-fail: there is no property called %s", unmatched[0]))
	})
}

// runBatch adds the options that all batches have, reports each model, and shows it to a watcher.
// If that has seen the whole batch, what it has to object goes into the report too, so that no format passes.
func (t *tool) runBatch(c *cli.Context, common *run.Check, watch func(*report.Model), object func() *report.Model) (err error) {
	common.Reading = reading(c)
	if common.Limits, err = limits(c); err != nil {
		return err
	}
	if common.Tools, err = toolPaths(c); err != nil {
		return err
	}
	batch, err := t.batch(c, common)
	if err != nil {
		return err
	}
	out := t.newOutput(c, batch.Shard)
	advance := t.countThrough(batch.Paths())
	err = batch.Run(c.Context, func(m *report.Model) {
		out.add(m)
		advance()
		watch(m)
	})
	if err != nil {
		return err
	}
	if objection := object(); objection != nil && batch.Shard.Count <= 1 {
		out.add(objection)
	}
	return out.close()
}

// countThrough shows the first of some paths as the work at hand, and returns the function that moves on to the next.
func (t *tool) countThrough(paths []string) (advance func()) {
	done := -1
	advance = func() {
		switch done++; {
		case done >= len(paths):
			t.progress("")
		case len(paths) == 1:
			t.progress("checking " + paths[0])
		default:
			t.progress(fmt.Sprintf("checking %d of %d: %s", done+1, len(paths), paths[done]))
		}
	}
	advance()
	return advance
}

// batch finds the models that the operands stand for.
func (t *tool) batch(c *cli.Context, common *run.Check) (b run.Batch, err error) {
	b = run.Batch{Jobs: c.Int("jobs"), SharesMemory: !c.IsSet("max-memory"), Evidence: c.String("evidence"), Stdin: t.stdin}
	if b.Shard, err = shard(c); err != nil {
		return b, err
	}
	if b.Jobs < 1 {
		return b, misuse(c, "--jobs must be at least 1")
	}
	if !c.Args().Present() {
		return b, misuse(c, "name a file or a folder to check")
	}
	t.progress("looking for models")
	for _, operand := range c.Args().Slice() {
		if list, isList := strings.CutPrefix(operand, "@"); isList {
			b.Models = append(b.Models, readList(list, common)...)
		} else {
			b.Models = append(b.Models, run.Entry{Path: operand, Check: common})
		}
	}
	b.Models = run.Expand(b.Models)
	if b.Shard.Count > 0 {
		b.Shard.Models, b.Shard.Batch = len(b.Models), report.Digest([]byte(strings.Join(run.Batch{Models: b.Models}.Paths(), "\x00")))
	}
	return b, nil
}

// shard takes 0/N for N/N, since Kubernetes counts from 0 and GNU parallel from 1.
func shard(c *cli.Context) (report.Shard, error) {
	if !c.IsSet("shard") {
		return report.Shard{}, nil
	}
	first, second, _ := strings.Cut(c.String("shard"), "/")
	index, errIndex := strconv.Atoi(first)
	count, errCount := strconv.Atoi(second)
	if errIndex != nil || errCount != nil || index < 0 || index > count || count < 1 || count > report.MaxShards {
		return report.Shard{}, misuse(c, "--shard: %q is not a shard: write it like 2/8, with at most %d parts", c.String("shard"), report.MaxShards)
	}
	return report.Shard{Index: (index+count-1)%count + 1, Count: count}, nil
}
