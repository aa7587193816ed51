package report

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/story"
)

type evidenceWriter struct {
	folder string
	taken  map[string]bool
}

// NewEvidence returns a writer that saves each trace, whole, as FOLDER/MODEL/PROPERTY.json.
func NewEvidence(folder string) Writer { return &evidenceWriter{folder, map[string]bool{}} }

var unsafeInName = regexp.MustCompile(`^\.|[^\pL\pN._-]`)

// claim returns a new path in a folder, also where the file system ignores case.
func (w *evidenceWriter) claim(folder, name string) string {
	const longest = 100
	name = unsafeInName.ReplaceAllString(strings.ToValidUTF8(name[:min(len(name), longest)], ""), "_")
	base := filepath.Join(folder, cmp.Or(name, "_"))
	path := base
	for n := 2; w.taken[strings.ToLower(path)]; n++ {
		path = base + "-" + strconv.Itoa(n)
	}
	w.taken[strings.ToLower(path)] = true
	return path
}

func (w *evidenceWriter) Add(m *Model) error {
	base := filepath.Base(m.File)
	folder := w.claim(w.folder, strings.TrimSuffix(base, filepath.Ext(base)))
	for _, p := range m.Properties {
		path := w.claim(folder, p.Name) + ".json"
		if p.Evidence == nil {
			continue
		}
		var text bytes.Buffer
		err := newEncoder(&text).Encode(struct {
			Schema  int             `json:"schema"`
			File    string          `json:"file"`
			Name    string          `json:"name"`
			Formula string          `json:"formula"`
			Verdict checker.Verdict `json:"verdict"`
			*story.Story
		}{Schema, m.File, p.Name, p.Formula, p.Verdict, p.Evidence})
		if err != nil {
			return err
		}
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return files.Plain(folder, err)
		}
		if err := files.Write(path, text.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (w *evidenceWriter) Close() error { return nil }
