// Package report holds the results of a command, and writes them for people and for programs.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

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

// A Model is the result for one file. Its JSON form is whole: any format can be written from it.
type Model struct {
	File            string     `json:"file"`
	Digest          string     `json:"sha256,omitempty"` // of the file, as it was checked
	ReachableStates string     `json:"reachable_states,omitempty"`
	Chain           string     `json:"chain,omitempty"`
	Reentry         *int       `json:"reentry,omitempty"`
	Error           *string    `json:"error"`
	Diagnostic      string     `json:"diagnostic,omitempty"` // Error, with its source line and hint
	Incomplete      bool       `json:"incomplete,omitempty"` // something was not found out, and the input is not at fault
	Strict          bool       `json:"strict,omitempty"`     // a warning counts as a failure
	Saved           string     `json:"saved,omitempty"`      // the folder that reproduces what a crosscheck found
	Warnings        []string   `json:"warnings"`
	Properties      []Property `json:"properties"`
}

// A Property is one verdict.
type Property struct {
	Name           string          `json:"name"`
	Formula        string          `json:"formula"`
	Line           int             `json:"line,omitempty"` // if it stands in the model's file
	Verdict        checker.Verdict `json:"verdict"`
	Engine         string          `json:"engine"`
	Seconds        float64         `json:"seconds"`
	Reason         string          `json:"reason,omitempty"`
	Summary        string          `json:"summary,omitempty"`
	ExpectedToFail bool            `json:"expected_to_fail,omitempty"`
	ConcreteStates int             `json:"concrete_states,omitempty"`
	AbstractStates int             `json:"abstract_states,omitempty"`
	Evidence       story.Evidence  `json:"evidence"`
	// Crosscheck, if it is not nil, decides the status in the place of Verdict.
	Crosscheck *checker.Comparison `json:"crosscheck,omitempty"`
	// Note says why there is no evidence.
	Note string `json:"note,omitempty"`
	// OmittedSteps is the size of evidence that was too large to list.
	OmittedSteps int `json:"omitted_steps,omitempty"`
}

func (p *Property) UnmarshalJSON(data []byte) (err error) {
	type plain Property
	fields := struct {
		*plain
		Evidence *json.RawMessage `json:"evidence"`
	}{plain: (*plain)(p)}
	if err = json.Unmarshal(data, &fields); err == nil && fields.Evidence != nil {
		p.Evidence, err = story.Decode(*fields.Evidence)
	}
	return err
}

func (p Property) status() Status {
	switch {
	case p.Crosscheck != nil:
		return statusOfAgreement[p.Crosscheck.Agreement]
	case p.Verdict == checker.Unknown:
		return Unknown
	case (p.Verdict == checker.Fails) != p.ExpectedToFail:
		return Differs
	}
	return OK
}

// MaxListed is the most steps or nodes that evidence in a report may have.
const MaxListed = 10_000

// TooLarge is the note on evidence that has more.
const TooLarge = "the evidence has too many states or moves to list here; --evidence DIR lists it whole, within --timeout"

// listed returns p without evidence that is too large for a report.
func (p Property) listed() Property {
	if p.Evidence != nil && p.Evidence.Size() > MaxListed {
		p.Evidence, p.OmittedSteps, p.Note = nil, p.Evidence.Size(), TooLarge
	}
	return p
}

// Failed returns the result for a file that could not be checked.
func Failed(file string, err error) *Model {
	m := &Model{File: file, Warnings: []string{}, Properties: []Property{}}
	m.Fail(err)
	return m
}

// Fail records what kept the work on the model from its end.
func (m *Model) Fail(err error) {
	if m.Incomplete = StatusOf(err) == Unknown; m.Incomplete {
		err = fmt.Errorf("%s: %w", m.File, err)
	}
	m.Error, m.Diagnostic = new(err.Error()), Diagnostic(err)
}

// Status returns the model's exit status.
func (m *Model) Status() (status Status) {
	switch {
	case m.Error != nil && !m.Incomplete:
		return BadInput
	case m.Strict && len(m.Warnings) > 0:
		return Differs
	case m.Incomplete:
		status = Unknown
	}
	for _, p := range m.Properties {
		status = status.Worst(p.status())
	}
	return status
}

// A Writer is one output format. It writes each model as it comes, so a batch of any length takes the same memory.
type Writer interface {
	Add(*Model) error
	Close() error
}
