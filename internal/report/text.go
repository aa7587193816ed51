package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/story"
)

type textWriter struct {
	out    *bufio.Writer
	colour bool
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
	if m.isCrosschecked() {
		w.table(m)
		return w.out.Flush()
	}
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
		for _, line := range s.Abridged() {
			w.line("%s%s", indent, line)
		}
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
		if w.Agreements != nil {
			summary = w.Agreements.String()
		}
		if w.Unchecked > 0 {
			summary += fmt.Sprintf("; files not checked: %d", w.Unchecked)
		}
		w.line("%s", summary)
	}
	return w.out.Flush()
}

const indent = "          "
