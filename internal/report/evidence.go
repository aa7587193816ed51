package report

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
)

type evidenceWriter struct {
	folder string
	taken  map[string]bool
}

// NewEvidence returns a writer that saves all evidence, whole, as FOLDER/MODEL/PROPERTY.json and .dot.
func NewEvidence(folder string) Writer { return &evidenceWriter{folder, map[string]bool{}} }

// safeInName keeps letters, digits and a few signs.
func safeInName(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("._-", r) {
		return r
	}
	return '_'
}

// claim returns a new path in a folder, also where the file system ignores case.
func (w *evidenceWriter) claim(folder, name string) string {
	const longest = 100
	if name = strings.Map(safeInName, strings.ToValidUTF8(name[:min(len(name), longest)], "")); strings.HasPrefix(name, ".") {
		name = "_" + name[1:]
	}
	base := filepath.Join(folder, cmp.Or(name, "_"))
	path := base
	for n := 2; w.taken[strings.ToLower(path)]; n++ {
		path = base + "-" + strconv.Itoa(n)
	}
	w.taken[strings.ToLower(path)] = true
	return path
}

func (w *evidenceWriter) Add(m *Model) error {
	folder := w.claim(w.folder, diag.Stem(m.File))
	for _, p := range m.Properties {
		path := w.claim(folder, p.Name)
		if p.Evidence == nil {
			continue
		}
		text, err := evidenceText(m, p)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return files.Plain(folder, err)
		}
		graph := p.Evidence.Graph()
		graph.Name = p.Name
		if err := files.WriteAll(files.File{Path: path + ".json", Data: text}, files.File{Path: path + ".dot", Data: graph.Text()}); err != nil {
			return err
		}
	}
	return nil
}

// evidenceText returns one object: the fields that say what the evidence is for, and then its own.
func evidenceText(m *Model, p Property) ([]byte, error) {
	var head, body bytes.Buffer
	err := errors.Join(newEncoder(&body).Encode(p.Evidence), newEncoder(&head).Encode(struct {
		Schema  int             `json:"schema"`
		File    string          `json:"file"`
		Name    string          `json:"name"`
		Formula string          `json:"formula"`
		Verdict checker.Verdict `json:"verdict"`
	}{Schema, m.File, p.Name, p.Formula, p.Verdict}))
	return slices.Concat(bytes.TrimSuffix(head.Bytes(), []byte("\n}\n")), []byte(","), bytes.TrimPrefix(body.Bytes(), []byte("{"))), err
}

func (w *evidenceWriter) Close() error { return nil }
