// Package run joins files, front ends, back ends and the checker into what the commands do.
package run

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
		WalletGuard: reading.WalletGuard, SRMLSemantics: reading.SRMLSemantics, Module: reading.Module,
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
	isModules := cmp.Or(reading.Language, frontend.LanguageOf(path, in.data)) == "rm"
	if err == nil && isModules && path != Stdin && len(reading.Properties)+len(reading.PropertyFiles) == 0 {
		in.options.Specification, err = specificationBeside(path)
	}
	return in, err
}

// specificationBeside reads X.spec for X.rm, or returns nil if there is none.
func specificationBeside(path string) (*frontend.PropertyFile, error) {
	name := strings.TrimSuffix(path, filepath.Ext(path)) + ".spec"
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	data, err := files.Read(name)
	return &frontend.PropertyFile{Name: name, Data: data}, err
}

func (in input) load(ctx context.Context) (*frontend.Source, error) {
	return frontend.Load(ctx, in.name, in.data, in.options)
}
