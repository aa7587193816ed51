package report

// This file writes one page that needs no other file. All users' text goes through html/template.

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/dot"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/story"
)

//go:embed page
var pageFiles embed.FS

type htmlWriter struct {
	out     *bufio.Writer
	page    *template.Template
	err     error
	Version string
	tally
}

// NewHTML returns a writer of one page, for the given version of modelc.
func NewHTML(out io.Writer, version string) Writer {
	w := &htmlWriter{out: bufio.NewWriter(out), page: template.Must(template.ParseFS(pageFiles, "page/*")), Version: version}
	w.err = w.page.ExecuteTemplate(w.out, "head", nil)
	return w
}

type modelView struct {
	*Model
	Facts      []string
	IsFine     bool
	Source     []string
	Properties []propertyView
}

type propertyView struct {
	Property
	IsFine  bool
	Moments []moment
	Loop    string
	Lines   []string
	Picture *dot.Picture
}

func (w *htmlWriter) Add(m *Model) error {
	w.count(m)
	view := modelView{Model: m, Facts: m.facts(), IsFine: m.Status() == OK && len(m.Warnings) == 0}
	for _, p := range m.Properties {
		shown := viewOf(p.listed())
		if view.Properties = append(view.Properties, shown); shown.Moments != nil && view.Source == nil {
			view.Source = sourceOf(m)
		}
	}
	return cmp.Or(w.page.ExecuteTemplate(w.out, "model", view), w.out.Flush())
}

func (w *htmlWriter) Close() error {
	return cmp.Or(w.err, w.page.ExecuteTemplate(w.out, "foot", w), w.out.Flush())
}

func viewOf(p Property) propertyView {
	view := propertyView{Property: p, IsFine: p.status() == OK}
	if p.Evidence == nil {
		return view
	}
	view.Lines = p.Evidence.Lines()
	s, isStory := p.Evidence.(*story.Story)
	if isStory && (len(s.Steps) > 1 || p.Verdict == checker.Fails && s.Strategy == nil) {
		view.Moments, view.Loop = momentsOf(s), s.LoopText()
	}
	if isStory && s.Strategy != nil { // alone, so that its nodes have the numbers of the text below it
		view.Picture = (&story.Story{Steps: s.Steps[:1], Strategy: s.Strategy}).Graph().Draw()
	} else if !isStory || s.Equilibrium != nil {
		view.Picture = p.Evidence.Graph().Draw()
	}
	return view
}

// sourceOf returns the lines of a model's file, if that is still the one that was checked.
// So a report from elsewhere cannot bring another file onto the page.
func sourceOf(m *Model) []string {
	const mostLines = 20_000
	if files.IsSpecial(m.File) {
		return nil
	}
	data, err := files.Read(m.File)
	if err != nil || Digest(data) != m.Digest {
		return nil
	}
	text, err := diag.Decode(m.File, data)
	if err != nil || strings.Count(text.Text, "\n") > mostLines {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text.Text, "\n"), "\n")
}

// Digest returns the Model.Digest of a file's content.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
