// Package report holds the results of a command, and writes them for people and for programs.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/story"
)

// Schema is the number of the JSON format, for reports and for files of evidence.
const Schema = 1

// A Status is an exit status.
type Status int

const (
	OK       Status = 0
	Differs  Status = 1 // a property fails, or a golden file differs
	BadInput Status = 2
	Unknown  Status = 3
)

// Worst returns the status that outranks the other.
func (s Status) Worst(other Status) Status {
	if ranks := []Status{OK, Unknown, Differs, BadInput}; slices.Index(ranks, other) > slices.Index(ranks, s) {
		return other
	}
	return s
}

// StatusOf tells the user's faults from limits and from our own.
func StatusOf(err error) Status {
	var internal *limit.Internal
	if limit.IsReached(err) || errors.As(err, &internal) {
		return Unknown
	}
	return BadInput
}

// Diagnostic returns an error as it is shown on standard error.
func Diagnostic(err error) string {
	var positioned *diag.Error
	if errors.As(err, &positioned) {
		return positioned.Render()
	}
	return diag.Printable(err.Error()) + "\n"
}

var ownPosition = regexp.MustCompile(`^.*?:\d+:\d+: `)

// Warning returns a warning about a file as it is shown on standard error. It may have a position of its own.
func Warning(file, text string) string {
	if position := ownPosition.FindString(text); strings.HasPrefix(position, diag.Printable(file)+":") {
		return diag.Printable(position + "warning: " + text[len(position):])
	}
	return diag.Printable(file + ": warning: " + text)
}

// A Model is the result for one file.
type Model struct {
	File            string     `json:"file"`
	ReachableStates string     `json:"reachable_states,omitempty"`
	Chain           string     `json:"chain,omitempty"`
	Reentry         *int       `json:"reentry,omitempty"`
	Error           *string    `json:"error"`
	Warnings        []string   `json:"warnings"`
	Properties      []Property `json:"properties"`

	Err        error `json:"-"`
	Incomplete bool  `json:"-"` // something other than a verdict was asked for and not found
}

// A Property is one verdict.
type Property struct {
	Name           string          `json:"name"`
	Formula        string          `json:"formula"`
	Verdict        checker.Verdict `json:"verdict"`
	Engine         string          `json:"engine"`
	Seconds        float64         `json:"seconds"`
	Reason         string          `json:"reason,omitempty"`
	Summary        string          `json:"summary,omitempty"`
	ExpectedToFail bool            `json:"expected_to_fail,omitempty"`
	ConcreteStates int             `json:"concrete_states,omitempty"`
	AbstractStates int             `json:"abstract_states,omitempty"`
	Evidence       story.Evidence  `json:"evidence"`
	// Note says why there is no evidence.
	Note string `json:"note,omitempty"`
	// OmittedSteps is the size of evidence that was too large to list.
	OmittedSteps int `json:"omitted_steps,omitempty"`
}

// Failed returns the result for a file that could not be checked.
func Failed(file string, err error) *Model {
	if StatusOf(err) == Unknown {
		err = fmt.Errorf("%s: %w", file, err)
	}
	message := err.Error()
	return &Model{File: file, Err: err, Error: &message, Warnings: []string{}, Properties: []Property{}}
}

// Status returns the model's exit status. If strict, a warning counts as a failure.
func (m *Model) Status(strict bool) Status {
	status := OK
	switch {
	case m.Err != nil:
		return StatusOf(m.Err)
	case strict && len(m.Warnings) > 0:
		return Differs
	case m.Incomplete:
		status = Unknown
	}
	for _, p := range m.Properties {
		if p.Verdict == checker.Unknown {
			status = status.Worst(Unknown)
		} else if (p.Verdict == checker.Fails) != p.ExpectedToFail {
			return Differs
		}
	}
	return status
}

// A Writer is one output format.
type Writer interface {
	Add(*Model) error
	Close() error
}

// MaxListed is the most steps or nodes that evidence in a report may have.
const MaxListed = 10_000

// TooLarge is the note on evidence that has more.
const TooLarge = "the evidence has too many states or moves to list here; --evidence DIR lists it whole, within --timeout"

type jsonWriter struct {
	out    io.Writer
	models []*Model
}

// NewJSON returns a writer of one JSON document.
func NewJSON(out io.Writer) Writer { return &jsonWriter{out: out, models: []*Model{}} }

func (w *jsonWriter) Add(m *Model) error {
	listed := *m
	listed.Properties = slices.Clone(m.Properties)
	for i, p := range m.Properties {
		if p.Evidence != nil && p.Evidence.Size() > MaxListed {
			listed.Properties[i].Evidence, listed.Properties[i].OmittedSteps, listed.Properties[i].Note = nil, p.Evidence.Size(), TooLarge
		}
	}
	w.models = append(w.models, &listed)
	return nil
}

func (w *jsonWriter) Close() error {
	return newEncoder(w.out).Encode(struct {
		Schema int      `json:"schema"`
		Models []*Model `json:"models"`
	}{Schema, w.models})
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder
}
