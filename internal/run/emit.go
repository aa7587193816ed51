package run

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/options"
)

// emit returns the emitted texts without their headers. It passes the source's warnings to warn.
func emit(ctx context.Context, e options.Emission, stdin io.Reader, warn func(string)) ([]backends.File, error) {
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
		return []backends.File{{Data: []byte(text)}}, err
	}
	source, err := in.load(ctx)
	if err != nil {
		return nil, err
	}
	for _, warning := range source.Warnings {
		warn(warning)
	}
	output, err := backends.Emit(ctx, source.Model, backends.Options{Target: format.Name, Optimize: e.Optimize, Graph: e.Graph})
	if err != nil {
		return nil, err
	}
	return output.Files, nil
}

func partName(f backends.File) string { return strings.TrimPrefix(f.Extension, ".") }

// join puts a target's further files after the first, as comments that name them.
func join(e options.Emission, parts []backends.File) []byte {
	format, _ := e.Format()
	text := parts[0].Data
	for _, part := range parts[1:] {
		text = append(text, '\n')
		for line := range bytes.Lines(part.Data) {
			text = fmt.Appendf(text, "%s %s: %s", format.Comment, partName(part), line)
		}
	}
	return text
}

// Body returns the text that the header of the file at a path stands for, without that header.
func Body(ctx context.Context, e options.Emission, path string) ([]byte, error) {
	parts, err := emit(ctx, e, nil, func(string) {})
	if err != nil {
		return nil, err
	}
	if e.Part == "" {
		return join(e, parts), nil
	}
	for _, part := range parts[1:] {
		sibling := strings.TrimSuffix(path, filepath.Ext(path)) + part.Extension
		if _, err := os.Stat(sibling); err != nil && e.Part == partName(parts[0]) {
			return nil, diag.Errorf(diag.Pos{}, "%s: %s was emitted with it, and is gone", path, sibling).WithHint("emit the model again")
		}
	}
	if i := slices.IndexFunc(parts, func(f backends.File) bool { return partName(f) == e.Part }); i >= 0 {
		return parts[i].Data, nil
	}
	return nil, fmt.Errorf("the target %s has no part %q", e.Target, e.Part)
}

// Emit writes the emitted text to a path, and any further files beside it. If the path is empty it writes all to stdout.
// If it fails, it changes nothing.
func Emit(ctx context.Context, e options.Emission, path string, stdin io.Reader, stdout io.Writer, warn func(string)) error {
	if err := refuseInput(e, path); err != nil {
		return err
	}
	parts, err := emit(ctx, e, stdin, warn)
	if err != nil {
		return err
	}
	if path == "" || files.IsSpecial(path) {
		parts = []backends.File{{Data: join(e, parts)}}
	}
	outputs := make([]files.File, len(parts))
	for i, part := range parts {
		if outputs[i].Path = path; i > 0 {
			if outputs[i].Path, err = beside(e, path, part.Extension); err != nil {
				return err
			}
		}
		if len(parts) > 1 {
			e.Part = partName(part)
		}
		header, err := headerFor(e, path)
		if err != nil {
			return err
		}
		outputs[i].Data = e.Attach(header, part.Data)
	}
	if path != "" {
		return files.WriteAll(outputs...)
	}
	_, err = stdout.Write(outputs[0].Data)
	return err
}

func refuseInput(e options.Emission, path string) error {
	if slices.ContainsFunc(append([]string{e.Source}, e.PropertyFiles...), func(input string) bool { return files.Same(input, path) }) {
		return fmt.Errorf("%s: the output would replace an input", path)
	}
	return nil
}

// beside returns the path of a file that the user did not name. It may replace only one of ours.
func beside(e options.Emission, output, extension string) (string, error) {
	path := strings.TrimSuffix(output, filepath.Ext(output)) + extension
	if strings.EqualFold(path, output) {
		return "", fmt.Errorf("%s: the target %s writes a %s file beside the model, so give the model another extension", output, e.Target, extension)
	}
	if _, err := os.Lstat(path); err == nil {
		isOurs := false
		if !files.IsSpecial(path) {
			isOurs, _ = files.IsEmitted(path)
		}
		if !isOurs {
			return "", diag.Errorf(diag.Pos{}, "%s: modelc did not write this file, so it does not replace it", path).WithHint("move it, or give -o another name")
		}
	}
	return path, refuseInput(e, path)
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
