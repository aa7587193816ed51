package main

// This file reads an @LIST: on each line a path, and then its options as a shell would split them.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/run"
)

// readList gives a faulty line an entry too, so that it stops no other.
func readList(path string, common *run.Check) (entries []run.Entry) {
	data, err := files.Read(path)
	var text *diag.File
	if err == nil {
		text, err = diag.Decode(path, data)
	}
	if err != nil {
		return []run.Entry{{Path: path, Err: err}}
	}
	for i, line := range strings.Split(text.Text, "\n") {
		words, err := shlex.Split(line)
		entry := run.Entry{Path: path}
		if err != nil {
			err = errors.New("a quotation is not closed")
		} else if len(words) == 0 {
			continue
		} else {
			err = readLine(words, filepath.Dir(path), *common, &entry)
		}
		if err != nil {
			entry.Err = diag.Errorf(text.At(i+1, 1), "%s", strings.TrimPrefix(err.Error(), "modelc "+lineName+": ")).
				WithHint("a line has one path, options for reading it, --timeout and --expect-fail")
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return []run.Entry{{Path: path, Err: fmt.Errorf("%s: the list names no model", path)}}
	}
	return entries
}

const lineName = "line"

func readLine(words []string, folder string, check run.Check, entry *run.Entry) error {
	locate := func(path string) string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		if path == run.Stdin {
			return "./" + path
		}
		return path
	}
	line := command(cli.Command{
		Name: lineName, HideHelp: true, Flags: append(readingFlags(), expectFailFlag(), timeoutFlag()),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return fmt.Errorf("expected one path, not %d", c.NArg())
			}
			bounds, err := limits(c)
			if c.IsSet("timeout") {
				check.Timeout = bounds.Timeout
			}
			own := reading(c)
			for i, path := range own.PropertyFiles {
				own.PropertyFiles[i] = locate(path)
			}
			check.Reading, check.OwnExpectFail = check.With(own), names(c, "expect-fail")
			entry.Path, entry.Check = locate(c.Args().First()), &check
			return err
		},
	})
	app := &cli.App{HelpName: "modelc", Commands: []*cli.Command{line}, HideHelp: true, Writer: io.Discard}
	return runApp(context.Background(), app, slices.Concat([]string{"", lineName}, words))
}
