// Package golden compares emitted files with what their sources give now.
//
// Every file that modelc emits names its source and its options in its first line,
// so any emitted file is a golden file, and there is no manifest.
package golden

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/run"
)

// Options say where sources may lie, and what to compare.
type Options struct {
	// Root is the folder inside which a header's paths must stay.
	// The default is the enclosing repository, or else the parent of the golden file's folder.
	Root string
	// Verdicts asks Check for Result.Meaning.
	Verdicts bool
}

// A Result compares one golden file with its source.
type Result struct {
	// Diff is a unified diff from the stored text to the new one. It is empty if they match.
	// Line ends and byte order marks make no difference.
	Diff string
	// Meaning compares the verdicts of the two texts. It is nil if they match, or if that was not asked for.
	Meaning *Meaning
}

// Find returns the golden files under a folder, in sorted order. It is an error if there is none.
// A path that is no folder is returned as it is.
func Find(path string) ([]string, error) {
	if !files.IsFolder(path) {
		return []string{path}, nil
	}
	found, err := files.Walk(path, files.IsEmitted)
	if err == nil && len(found) == 0 {
		err = diag.Errorf(diag.Pos{}, "%s: there is no golden file in this folder", path).WithHint("make one with modelc emit FILE -o %s", filepath.Join(path, "NAME.smv"))
	}
	return found, err
}

// Check emits a golden file's source again, and compares.
func Check(ctx context.Context, path string, options Options) (Result, error) {
	g, err := regenerate(ctx, path, options)
	if err != nil {
		return Result{}, err
	}
	result := Result{Diff: g.diff()}
	if options.Verdicts && result.Diff != "" {
		result.Meaning = g.meaning(ctx)
	}
	return result, nil
}

// Update rewrites a golden file if it differs, and returns the difference.
func Update(ctx context.Context, path string, options Options) (Result, error) {
	g, err := regenerate(ctx, path, options)
	if err != nil || g.stored == g.fresh {
		return Result{}, err
	}
	return Result{Diff: g.diff()}, files.Write(path, []byte(g.fresh))
}

// A goldenFile is a stored text, and the one that its source gives now. Both have the header.
type goldenFile struct {
	path, header  string
	emission      options.Emission
	stored, fresh string
}

func regenerate(ctx context.Context, path string, o Options) (g goldenFile, err error) {
	data, err := files.Read(path)
	if err != nil {
		return g, err
	}
	isBinary, lines := options.IsBinary(data), data
	if isBinary {
		lines = []byte(options.LastLine(data))
	}
	text, err := diag.Decode(path, lines)
	if err != nil {
		return g, err
	}
	emission, err := options.ParseHeader(text.Text)
	if err == nil {
		_, err = emission.Format()
	}
	if err == nil {
		emission, err = emission.MapPaths(func(source string) (string, error) { return locate(source, path, o.Root) })
	}
	if err != nil {
		return g, diag.Errorf(text.Start(), "%v", err)
	}
	body, err := run.Body(ctx, emission, path)
	header, _, _ := strings.Cut(text.Text, "\n")
	header += "\n"
	g = goldenFile{path, header, emission, text.Text, string(emission.Attach(header, body))}
	if isBinary {
		g.stored = string(data)
	}
	return g, err
}

// diff shows of a binary file only its first line, which has its sizes, and a digest.
func (g goldenFile) diff() string {
	readable := func(content string) string {
		if !options.IsBinary([]byte(content)) {
			return content
		}
		sizes, _, _ := strings.Cut(content, "\n")
		return fmt.Sprintf("%s\nsha256 %x\n", diag.Printable(sizes), sha256.Sum256([]byte(content)))
	}
	return unified(g.path, readable(g.stored), readable(g.fresh))
}

// locate returns the file that a path in a header stands for.
func locate(source, golden, root string) (string, error) {
	if source == run.Stdin {
		return "", errors.New("this was emitted from standard input, so it has no source to compare with")
	}
	if filepath.IsAbs(source) {
		return "", fmt.Errorf("the path %s in the header is not relative", source)
	}
	folder, _ := filepath.Split(golden)
	folder, err := files.ResolveFolder(folder)
	if err != nil {
		return "", err
	}
	if root == "" {
		root = defaultRoot(folder)
	}
	if root, err = files.ResolveFolder(root); err != nil {
		return "", err
	}
	path := filepath.Join(folder, filepath.FromSlash(source))
	target, missing := filepath.EvalSymlinks(path)
	if missing != nil {
		target = path
	}
	if relative, err := filepath.Rel(root, target); err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("the source %s lies outside %s; allow it with --root", source, root)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("the source %s is gone", source)
	}
	if files.Same(path, golden) {
		return "", errors.New("the header names the file itself as its source")
	}
	// Messages about the source are easier to read with the path as the user would write it.
	if short := filepath.Join(filepath.Dir(golden), filepath.FromSlash(source)); files.Same(short, path) && short != run.Stdin {
		return short, nil
	}
	return path, nil
}

func defaultRoot(folder string) string {
	for above := folder; ; above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above
		}
		if above == filepath.Dir(above) {
			return filepath.Dir(folder)
		}
	}
}
