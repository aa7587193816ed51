package run

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/options"
)

// Body returns the emitted text without its header. It passes the source's warnings to warn.
func Body(ctx context.Context, e options.Emission, stdin io.Reader, warn func(string)) ([]byte, error) {
	format, err := e.Format()
	if err != nil {
		return nil, err
	}
	in, err := read(e.Source, e.Reading, stdin)
	if err != nil {
		return nil, err
	}
	if format.IsView {
		text, err := frontend.View(ctx, in.name, in.data, in.options, format.Name)
		return []byte(text), err
	}
	source, err := in.load(ctx)
	if err != nil {
		return nil, err
	}
	for _, warning := range source.Warnings {
		warn(warning)
	}
	output, err := backends.Emit(ctx, source.Model, backends.Options{Target: format.Name, Optimize: e.Optimize})
	if err != nil {
		return nil, err
	}
	return output.Files[0].Data, nil
}

// Emit writes the emitted text to a path or, if that is empty, to stdout. If it fails, it changes nothing.
func Emit(ctx context.Context, e options.Emission, path string, stdin io.Reader, stdout io.Writer, warn func(string)) error {
	for _, input := range append([]string{e.Source}, e.PropertyFiles...) {
		if files.Same(input, path) {
			return fmt.Errorf("%s: the output would replace an input", path)
		}
	}
	body, err := Body(ctx, e, stdin, warn)
	if err != nil {
		return err
	}
	header, err := headerFor(e, path)
	if err != nil {
		return err
	}
	text := append([]byte(header), body...)
	if path != "" {
		return files.Write(path, text)
	}
	_, err = stdout.Write(text)
	return err
}

func headerFor(e options.Emission, output string) (string, error) {
	folder, _ := filepath.Split(output)
	folder, err := files.ResolveFolder(folder)
	if err != nil {
		return "", err
	}
	e, err = e.MapPaths(func(path string) (string, error) {
		if path == Stdin {
			return path, nil
		}
		resolved, err := files.Resolve(path)
		if err != nil {
			return "", err
		}
		relative, err := filepath.Rel(folder, resolved)
		return filepath.ToSlash(relative), err
	})
	if err != nil {
		return "", err
	}
	format, err := e.Format()
	if err != nil {
		return "", err
	}
	return e.Header(format)
}
