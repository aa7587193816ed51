package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/story"
)

type textWriter struct {
	out    *bufio.Writer
	colour bool
	whole  bool // no step is left out
	tally
}

// NewText returns a writer for people.
func NewText(out io.Writer, colour bool) Writer {
	return &textWriter{out: bufio.NewWriter(out), colour: colour}
}

func (w *textWriter) line(format string, args ...any) {
	w.out.WriteString(strings.TrimRight(diag.Printable(fmt.Sprintf(format, args...)), " ") + "\n")
}

var colours = map[checker.Verdict]int{checker.Holds: 32, checker.Fails: 31, checker.Unknown: 33}

func (w *textWriter) Add(m *Model) error {
	if w.count(m); m.isUnchecked() {
		return nil
	}
	w.line("%s", strings.TrimSuffix(m.File+": "+strings.Join(m.facts(), "; "), ": "))
	for _, p := range m.Properties {
		w.property(p, m)
	}
	return w.out.Flush()
}

func (w *textWriter) property(p Property, m *Model) {
	verdict := fmt.Sprintf("  %-8s", p.Verdict)
	if w.colour {
		verdict = fmt.Sprintf("\x1b[1;%dm%s\x1b[0m", colours[p.Verdict], verdict)
	}
	w.out.WriteString(verdict)
	w.line("%s: %s%s", p.Name, p.Formula, p.remark())
	if p.AbstractStates > 0 {
		w.line("%sStates: %d concrete, %d abstract.", indent, p.ConcreteStates, p.AbstractStates)
	}
	if p.Summary != "" {
		w.line("%s%s", indent, p.Summary)
	}
	if s, isStory := p.Evidence.(*story.Story); isStory && isWorthTelling(s, p, m) {
		w.story(s, 0, indent)
		if s.Loop == nil && len(s.Steps) == 1 && len(s.FalseGuards) == 0 {
			w.line("%sIt is false in this state, and no single run shows more.", indent)
		}
	}
	if p.Evidence != nil {
		for _, line := range abridgedLines(p.Evidence.Lines()) {
			w.line("%s%s", indent, line)
		}
	}
	if p.Note != "" {
		w.line("%sNote: %s.", indent, p.Note)
	}
}

// propertyText returns what the text format says of one property.
func propertyText(p Property, m *Model) string {
	var text strings.Builder
	w := &textWriter{out: bufio.NewWriter(&text)}
	w.property(p, m)
	w.out.Flush()
	return text.String()
}

// WriteSteps tells all the steps of a run from the given one on.
func WriteSteps(out io.Writer, s *story.Story, from int) error {
	w := &textWriter{out: bufio.NewWriter(out), whole: true}
	w.story(s, from, "")
	return w.out.Flush()
}

// isWorthTelling leaves out a witness, and a trace that a summary or a strategy stands for.
func isWorthTelling(s *story.Story, p Property, m *Model) bool {
	if s.Strategy != nil {
		return len(s.Steps) > 1
	}
	return s.Equilibrium != nil || p.Verdict == checker.Fails && (p.Summary == "" || m.Chain != "" && len(s.Steps) > 1)
}

func (w *textWriter) Close() error {
	if w.Holds+w.Fails+w.Unknown > 0 {
		summary := fmt.Sprintf("holds: %d, fails: %d, unknown: %d", w.Holds, w.Fails, w.Unknown)
		if w.Unchecked > 0 {
			summary += fmt.Sprintf("; files not checked: %d", w.Unchecked)
		}
		w.line("%s", summary)
	}
	return w.out.Flush()
}

const indent = "          "

func (w *textWriter) story(s *story.Story, from int, margin string) {
	if from == 0 {
		w.line("%sstart  %s", margin, s.Steps[0].Changed.String())
		from++
	}
	w.abridged(s.Steps[from:], margin, func(i int, step story.Step) { w.step(fmt.Sprintf("%s%5d  ", margin, from+i), margin+"       ", step) })
	if s.Loop != nil {
		w.line("%s%s", margin, loopText(s))
	}
	if len(s.Drifting) > 0 {
		w.line("%sMeanwhile these go on changing, which the property does not depend on: %s", margin, strings.Join(s.Drifting, ", "))
	}
}

// step shows a step after its label, and what ran inside it after a margin.
func (w *textWriter) step(label, margin string, step story.Step) {
	if step.Call != "" || len(step.Statements) > 0 {
		w.line("%s%s", label, headline(step))
	} else {
		w.statement(label, step)
	}
	w.abridged(step.Statements, margin, func(_ int, inner story.Step) {
		if inner.Call != "" {
			w.step(margin+"  re-enters ", margin+"    ", inner)
		} else {
			w.statement(margin, inner)
		}
	})
}

// abridged shows the steps, without the middle of a long list.
func (w *textWriter) abridged(steps []story.Step, prefix string, show func(int, story.Step)) {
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

func (w *textWriter) statement(label string, step story.Step) {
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
