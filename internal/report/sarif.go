package report

// This file writes SARIF 2.1.0. A result is a finding, so a property that holds as expected has none.

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/story"
)

type (
	rule struct {
		ID          string  `json:"id"`
		Description message `json:"shortDescription"`
	}
	result struct {
		Rule         string        `json:"ruleId"`
		Level        string        `json:"level"`
		Message      message       `json:"message"`
		Locations    []location    `json:"locations"`
		Related      []location    `json:"relatedLocations,omitempty"`
		Flows        []codeFlow    `json:"codeFlows,omitempty"`
		Suppressions []suppression `json:"suppressions,omitempty"`
	}
	message struct {
		Text string `json:"text"`
	}
	location struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitempty"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Message message `json:"message,omitzero"`
	}
	codeFlow struct {
		Message message      `json:"message,omitzero"`
		Threads []threadFlow `json:"threadFlows"`
	}
	threadFlow struct {
		Steps []flowStep `json:"locations"`
	}
	flowStep struct {
		Location location `json:"location"`
		Depth    int      `json:"nestingLevel"`
	}
	suppression struct {
		Kind string `json:"kind"`
	}
)

var (
	ruleFails        = rule{"property-fails", message{"A property fails"}}
	ruleUnexpected   = rule{"unexpected-pass", message{"A property holds that is expected to fail"}}
	ruleUnknown      = rule{"unknown", message{"A limit was reached before the answer"}}
	ruleBadInput     = rule{"bad-input", message{"A model cannot be checked"}}
	ruleWarning      = rule{"warning", message{"A model or a property may not say what is meant"}}
	ruleDisagreement = rule{"disagreement", message{"The judges of a crosscheck disagree"}}
)

// In a message, {0} is a placeholder and [text](target) a link.
var plainText = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func say(text string) message { return message{plainText.Replace(text)} }

// locate points to the first line if there is no better one, since code review shows nothing without a line.
func locate(file string, line int, text string) (l location) {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	l.Physical.Artifact.URI, l.Physical.Region.Line, l.Message = uri.String(), max(line, 1), say(text)
	return l
}

type sarifWriter struct{ results list }

// NewSARIF returns a writer of one SARIF log, for the given version of modelc.
func NewSARIF(out io.Writer, version string) Writer {
	const indent = "    "
	w := &sarifWriter{list{out: bufio.NewWriter(out), indent: indent}}
	driver := map[string]any{"name": "modelc", "version": version, "rules": []rule{ruleFails, ruleUnexpected, ruleUnknown, ruleBadInput, ruleWarning, ruleDisagreement}}
	fmt.Fprintf(w.results.out, `{
  "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
  "version": "2.1.0",
  "runs": [{
    "tool": %s,
    "columnKind": "unicodeCodePoints",
    "results": [`, marshal(map[string]any{"driver": driver}, indent))
	return w
}

func (w *sarifWriter) Add(m *Model) (err error) {
	add := func(r result) { err = cmp.Or(err, w.results.add(r)) }
	if m.Incomplete {
		add(remark(ruleUnknown, "warning", m.File, m.trouble()))
	} else if m.Error != nil {
		add(remark(ruleBadInput, "error", m.File, *m.Error))
	}
	for _, p := range m.Properties {
		if p.status() != OK || p.ExpectedToFail {
			add(finding(m.File, p.listed()))
		}
	}
	for _, warning := range m.Warnings {
		add(remark(ruleWarning, map[bool]string{false: "warning", true: "error"}[m.Strict], m.File, warning))
	}
	return err
}

func (w *sarifWriter) Close() error { return w.results.close("\n  }]\n}\n") }

// remark is the result for a message, which may start with its position.
func remark(r rule, level, file, text string) result {
	line, column, text := cutPosition(file, text)
	at := locate(file, line, "")
	at.Physical.Region.Column = column
	return result{Rule: r.ID, Level: level, Message: say(text), Locations: []location{at}}
}

func finding(file string, p Property) result {
	r := result{Rule: ruleFails.ID, Level: "error", Locations: []location{locate(file, p.Line, "")}}
	r.Message = say(strings.TrimSpace(p.outcome() + "\n" + p.Summary))
	switch {
	case p.Crosscheck != nil && p.status() == Differs:
		r.Rule = ruleDisagreement.ID
		return r
	case p.Verdict == checker.Unknown:
		r.Rule, r.Level = ruleUnknown.ID, "warning"
		return r
	case p.Verdict == checker.Holds:
		r.Rule = ruleUnexpected.ID
		return r
	case p.ExpectedToFail:
		r.Level, r.Suppressions = "note", []suppression{{"external"}}
	}
	if p.Evidence != nil {
		r.Message.Text += say(strings.Join(slices.Insert(abridgedLines(p.Evidence.Lines()), 0, ""), "\n")).Text
	}
	trace, isTrace := p.Evidence.(*story.Story)
	if !isTrace {
		return r
	}
	var steps []flowStep
	line := p.Line
	for _, at := range momentsOf(trace) {
		if line = cmp.Or(at.Line, line); len(at.Changed) > 0 {
			at.Text += "  => " + at.Changed.String()
		}
		steps = append(steps, flowStep{locate(file, line, at.Text), at.Depth})
	}
	r.Flows = []codeFlow{{say(trace.LoopText()), []threadFlow{{steps}}}}
	// A finite run ends where the damage is done. No line of a loop is more to blame than the property's own.
	if line != p.Line && (trace.Loop == nil || p.Line == 0) {
		if r.Locations[0] = locate(file, line, ""); p.Line > 0 {
			r.Related = []location{locate(file, p.Line, "the property")}
		}
	}
	return r
}
