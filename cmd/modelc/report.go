package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/run"
)

func (t *tool) reportCommand() *cli.Command {
	return command(cli.Command{
		Name: "report", Usage: "merge JSON reports, and write them in any format", ArgsUsage: "FILE...", Action: t.report,
		Description: examples("modelc report shard-*.json --format html > report.html"),
		Flags:       []cli.Flag{formatFlag(), strictFlag()},
	})
}

func formatFlag() cli.Flag {
	return oneOf("format", "the `FORMAT` of the report", true, "text", "json", "junit", "sarif", "html")
}

func strictFlag() cli.Flag {
	return &cli.BoolFlag{Name: "strict", Usage: "exit 1 on a warning", DisableDefaultText: true}
}

func (t *tool) report(c *cli.Context) error {
	if !c.Args().Present() {
		return misuse(c, "name a report of modelc check --format json")
	}
	var documents []report.Document
	var unread []*report.Model
	for _, path := range c.Args().Slice() {
		read, err := t.readReports(path)
		if documents = append(documents, read...); err != nil {
			unread = append(unread, report.Failed(path, err))
		}
	}
	out := t.newOutput(c, report.Shard{})
	for _, m := range append(report.Merge(documents), unread...) {
		m.Strict = m.Strict || c.Bool("strict")
		out.add(m)
	}
	return out.close()
}

func (t *tool) readReports(path string) ([]report.Document, error) {
	if path == run.Stdin {
		return report.Read("stdin", t.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, files.Plain(path, err)
	}
	defer file.Close()
	return report.Read(path, file)
}

// An output takes each model to the report, to standard error and to the exit status.
type output struct {
	tool        *tool
	writer      report.Writer
	err         error // the writer's first
	interrupted int
}

func (t *tool) newOutput(c *cli.Context, shard report.Shard) *output {
	o := &output{tool: t}
	switch c.String("format") {
	case "json":
		o.writer = report.NewJSON(t.stdout, shard)
	case "junit":
		o.writer = report.NewJUnit(t.stdout)
	case "sarif":
		o.writer = report.NewSARIF(t.stdout, version())
	case "html":
		o.writer = report.NewHTML(t.stdout, version())
	default:
		o.writer = report.NewText(t.stdout, t.colour)
	}
	return o
}

func (o *output) add(m *report.Model) {
	o.err = cmp.Or(o.err, o.writer.Add(m))
	if m.Incomplete && m.Error != nil && strings.HasSuffix(*m.Error, limit.ErrInterrupted.Error()) {
		o.interrupted++ // there may be thousands
		o.tool.status = o.tool.status.Worst(m.Status())
	} else {
		o.tool.account(m)
	}
}

func (o *output) close() error {
	if o.interrupted > 0 {
		fmt.Fprintf(o.tool.stderr, "interrupted; files not checked: %d\n", o.interrupted)
	}
	return cmp.Or(o.err, o.writer.Close())
}

// account shows a model's error and warnings, and counts it for the exit status.
func (t *tool) account(m *report.Model) {
	t.status = t.status.Worst(m.Status())
	if m.Error != nil {
		for line := range strings.Lines(cmp.Or(m.Diagnostic, *m.Error)) {
			fmt.Fprintln(t.stderr, diag.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	for _, warning := range m.Warnings {
		fmt.Fprintln(t.stderr, report.Warning(m.File, warning))
	}
}
