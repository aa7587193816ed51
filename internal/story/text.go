package story

// This file tells the steps of a story as text.

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
)

func (s *Story) String() string { return s.StepsFrom(0) + text(s.Lines()) }

// StepsFrom tells all the steps from the given one on.
func (s *Story) StepsFrom(first int) string {
	w := &page{whole: true}
	w.story(s, first)
	return text(w.lines)
}

// Abridged tells the steps, without the middle of a long list.
func (s *Story) Abridged() (lines []string) {
	w := &page{}
	w.story(s, 0)
	return w.lines
}

func text(lines []string) string {
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(strings.TrimRight(diag.Printable(line), " ") + "\n")
	}
	return all.String()
}

type page struct {
	lines []string
	whole bool // no step is left out
}

func (w *page) line(format string, args ...any) {
	w.lines = append(w.lines, fmt.Sprintf(format, args...))
}

func (w *page) story(s *Story, from int) {
	if from == 0 {
		w.line("start  %s", s.Steps[0].Changed.String())
		from++
	}
	w.abridged(s.Steps[from:], "", func(i int, step Step) { w.step(fmt.Sprintf("%5d  ", from+i), "       ", step) })
	if s.Loop != nil {
		w.line("%s", s.LoopText())
	}
	if len(s.Drifting) > 0 {
		w.line("Meanwhile these go on changing, which the property does not depend on: %s", strings.Join(s.Drifting, ", "))
	}
}

// step shows a step after its label, and what ran inside it after a margin.
func (w *page) step(label, margin string, step Step) {
	if step.Call != "" || len(step.Statements) > 0 {
		w.line("%s%s", label, headline(step))
	} else {
		w.statement(label, step)
	}
	w.abridged(step.Statements, margin, func(_ int, inner Step) {
		if inner.Call != "" {
			w.step(margin+"  re-enters ", margin+"    ", inner)
		} else {
			w.statement(margin, inner)
		}
	})
}

// abridged shows the steps, without the middle of a long list.
func (w *page) abridged(steps []Step, prefix string, show func(int, Step)) {
	const atEachEnd = 40
	for i, step := range steps {
		switch hidden := len(steps) - 2*atEachEnd; {
		case w.whole || hidden < atEachEnd || i < atEachEnd || i >= atEachEnd+hidden:
			show(i, step)
		case i == atEachEnd:
			w.line("%s  ...  %d more steps; --evidence DIR saves them all", prefix, hidden)
		}
	}
}

func (w *page) statement(label string, step Step) {
	const column, longest = 48, 160
	text := headline(step)
	if text == "" && step.Line > 0 {
		text = fmt.Sprintf("line %d: %.*s", step.Line, longest, step.Source)
	}
	text = cmp.Or(text, aside(step))
	if text != "" && len(step.Changed) > 0 {
		text += strings.Repeat(" ", max(column-utf8.RuneCountInString(text), 0)) + "  => "
	}
	if text += step.Changed.String(); step.Error != "" {
		text += "  <- " + step.Error
	}
	w.line("%s%s", label, text)
}

// LoopText says which steps repeat, or is "" for a finite trace.
func (s *Story) LoopText() string {
	switch last := len(s.Steps) - 1; {
	case s.Loop == nil:
		return ""
	case *s.Loop+1 >= last:
		return fmt.Sprintf("Step %d repeats for ever.", last)
	default:
		return fmt.Sprintf("Steps %d to %d repeat for ever.", *s.Loop+1, last)
	}
}

// Describe says what a step does, without its line and its changes.
func (step Step) Describe() string {
	text := cmp.Or(headline(step), step.Source, aside(step), "step")
	if step.Error != "" {
		text += "  <- " + step.Error
	}
	return text
}

// headline tells a call, an event of a ledger or a move, and is "" for a statement.
func headline(step Step) string {
	switch {
	case step.Call != "" && step.Note != "":
		step.Outcome = "" // the note has it
		return step.Note + ": " + describeCall(step)
	case step.Call != "":
		return describeCall(step)
	}
	return cmp.Or(step.Note, strings.TrimPrefix(strings.Join(step.Words(), "  "), "move: "))
}

// aside tells a step that has neither a headline nor a line.
func aside(step Step) string {
	switch {
	case step.Outcome == "stuck":
		return "no call can return"
	case step.Modality != "":
		return "in the modality " + step.Modality
	case len(step.Changed) == 0:
		return "nothing changes"
	}
	return ""
}

func describeCall(step Step) string {
	args := make([]string, len(step.Args))
	for i, value := range step.Args {
		args[i] = step.Params[i] + " = " + value
	}
	text := step.Call + "(" + strings.Join(args, ", ") + ")"
	switch step.Outcome {
	case "reverted":
		text += " is reverted"
	case "error":
		text += " ends in an error"
	}
	if step.Modality != "" {
		text += ", in the modality " + step.Modality
	}
	return text
}
