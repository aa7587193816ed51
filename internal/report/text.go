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
	out      *bufio.Writer
	verdicts map[checker.Verdict]int
	refused  int
}

// NewText returns a writer for people, which shows each model as soon as it is checked.
func NewText(out io.Writer) Writer {
	return &textWriter{out: bufio.NewWriter(out), verdicts: map[checker.Verdict]int{}}
}

func (w *textWriter) line(format string, args ...any) {
	w.out.WriteString(strings.TrimRight(diag.Printable(fmt.Sprintf(format, args...)), " ") + "\n")
}

func (w *textWriter) Add(m *Model) error {
	if m.Error != nil && len(m.Properties) == 0 {
		w.refused++
		return nil
	}
	var facts []string
	if m.ReachableStates != "" {
		facts = append(facts, m.ReachableStates+" reachable states")
	}
	if m.Chain != "" {
		facts = append(facts, "on a chain with "+m.Chain)
	}
	if m.Reentry != nil {
		facts = append(facts, fmt.Sprintf("calls re-enter to depth %d (--reentry %[1]d)", *m.Reentry))
	}
	w.line("%s", strings.TrimSuffix(m.File+": "+strings.Join(facts, "; "), ": "))
	for _, p := range m.Properties {
		w.verdicts[p.Verdict]++
		remark := ""
		if p.Reason != "" {
			remark = "  (" + p.Reason + ")"
		} else if p.ExpectedToFail {
			remark = "  (expected to fail)"
		}
		w.line("  %-8s%s: %s%s", p.Verdict, p.Name, p.Formula, remark)
		if p.AbstractStates > 0 {
			w.line("%sDecided on %d abstract states, for %d concrete ones.", indent, p.AbstractStates, p.ConcreteStates)
		}
		if p.Summary != "" {
			w.line("%s%s", indent, p.Summary)
		}
		if s, isStory := p.Evidence.(*story.Story); isStory && isWorthTelling(s, p, m) {
			w.story(s)
		}
		if p.Evidence != nil {
			w.lines(p.Evidence.Lines())
		}
		if p.Note != "" {
			w.line("%sNote: %s.", indent, p.Note)
		}
	}
	return w.out.Flush()
}

// isWorthTelling leaves out a witness, and a trace that a summary or a strategy stands for.
func isWorthTelling(s *story.Story, p Property, m *Model) bool {
	if s.Strategy != nil {
		return len(s.Steps) > 1
	}
	return s.Equilibrium != nil || p.Verdict == checker.Fails && (p.Summary == "" || m.Chain != "" && len(s.Steps) > 1)
}

func (w *textWriter) lines(lines []string) {
	const most, longest = 30, 1000
	for _, line := range lines[:min(len(lines), most)] {
		if runes := []rune(line); len(runes) > longest {
			line = string(runes[:longest]) + " ..."
		}
		w.line("%s%s", indent, line)
	}
	if len(lines) > most {
		w.line("%s  ...  %d more lines; --evidence DIR saves them all", indent, len(lines)-most)
	}
}

func (w *textWriter) Close() error {
	if len(w.verdicts) > 0 {
		summary := fmt.Sprintf("holds: %d, fails: %d, unknown: %d", w.verdicts[checker.Holds], w.verdicts[checker.Fails], w.verdicts[checker.Unknown])
		if w.refused > 0 {
			summary += fmt.Sprintf("; files not checked: %d", w.refused)
		}
		w.line("%s", summary)
	}
	return w.out.Flush()
}

const indent = "          "

func (w *textWriter) story(s *story.Story) {
	w.line("%sstart  %s", indent, s.Steps[0].Changed.String())
	w.abridged(s.Steps[1:], indent, func(i int, step story.Step) { w.step(fmt.Sprintf("%s%5d  ", indent, i+1), indent+"       ", step) })
	switch last := len(s.Steps) - 1; {
	case s.Loop == nil && last == 0 && len(s.FalseGuards) == 0:
		w.line("%sIt is false in this state, and no single run shows more.", indent)
	case s.Loop == nil:
	case *s.Loop+1 >= last:
		w.line("%sStep %d repeats for ever.", indent, last)
	default:
		w.line("%sSteps %d to %d repeat for ever.", indent, *s.Loop+1, last)
	}
	if len(s.Drifting) > 0 {
		w.line("%sMeanwhile these go on changing, which the property does not depend on: %s", indent, strings.Join(s.Drifting, ", "))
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
		case hidden < atEachEnd || i < atEachEnd || i >= atEachEnd+hidden:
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
