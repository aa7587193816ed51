// Package run joins files, front ends, back ends and the checker into what the commands do.
package run

import (
	"context"
	"io"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/options"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// An input is a model's text with all that is needed to load it.
type input struct {
	name    string
	data    []byte
	options frontend.Options
}

func read(path string, reading options.Reading, stdin io.Reader) (in input, err error) {
	in.options = frontend.Options{
		Language: reading.Language, Properties: reading.Properties, Only: reading.Only, Defines: reading.Defines, Overflow: reading.Overflow,
		Reentry: reading.Reentry, Chain: reading.Chain, SmaccoSemantics: reading.SmaccoSemantics, Encoding: reading.Encoding,
		WalletGuard: reading.WalletGuard, SRMLSemantics: reading.SRMLSemantics,
	}
	for _, name := range reading.PropertyFiles {
		data, err := files.Read(name)
		if err != nil {
			return in, err
		}
		in.options.PropertyFiles = append(in.options.PropertyFiles, frontend.PropertyFile{Name: name, Data: data})
	}
	if in.name = path; path == Stdin {
		in.name = "stdin"
		in.data, err = files.ReadAll(in.name, stdin)
	} else {
		in.data, err = files.Read(path)
	}
	return in, err
}

func (in input) load(ctx context.Context) (*frontend.Source, error) {
	return frontend.Load(ctx, in.name, in.data, in.options)
}
