package report

// This file has the wording that the formats share.

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
)

var position = regexp.MustCompile(`^:(\d{1,9}):(\d{1,9}): `)

// cutPosition takes a position in a file from the start of a message. The line is 0 if there is none.
func cutPosition(file, text string) (line, column int, rest string) {
	after, isInFile := strings.CutPrefix(diag.Printable(text), diag.Printable(file))
	parts := position.FindStringSubmatch(after)
	if !isInFile || parts == nil {
		return 0, 0, text
	}
	line, _ = strconv.Atoi(parts[1])
	column, _ = strconv.Atoi(parts[2])
	return line, column, after[len(parts[0]):]
}

// Warning returns a warning about a file as it is shown on standard error. It may have a position of its own.
func Warning(file, text string) string {
	line, column, text := cutPosition(file, text)
	if line > 0 {
		file = fmt.Sprintf("%s:%d:%d", file, line, column)
	}
	return diag.Printable(file + ": warning: " + text)
}

// facts lists what a reader must know beside the verdicts.
func (m *Model) facts() (facts []string) {
	if m.ReachableStates != "" {
		facts = append(facts, m.ReachableStates+" reachable states")
	}
	if m.Chain != "" {
		facts = append(facts, "on a chain with "+m.Chain)
	}
	if m.Reentry != nil {
		facts = append(facts, fmt.Sprintf("calls re-enter to depth %d (--reentry %[1]d)", *m.Reentry))
	}
	return facts
}

// trouble words a model's error, or else its being incomplete.
func (m *Model) trouble() string {
	if m.Error != nil {
		return *m.Error
	}
	return "a limit was reached before all that was asked for was known"
}

// outcome puts a verdict on one line.
func (p Property) outcome() string {
	verb := string(p.Verdict)
	if p.Verdict == checker.Unknown {
		verb = "is unknown"
	}
	return p.Name + " " + verb + ": " + p.Formula + p.remark()
}

func (p Property) remark() string {
	switch {
	case p.Reason != "":
		return "  (" + p.Reason + ")"
	case p.ExpectedToFail:
		return "  (expected to fail)"
	}
	return ""
}

func abridgedLines(lines []string) (shown []string) {
	const most, longest = 30, 1000
	for _, line := range lines[:min(len(lines), most)] {
		if runes := []rune(line); len(runes) > longest {
			line = string(runes[:longest]) + " ..."
		}
		shown = append(shown, line)
	}
	if len(lines) > most {
		shown = append(shown, fmt.Sprintf("  ...  %d more lines; --evidence DIR saves them all", len(lines)-most))
	}
	return shown
}

// A tally counts verdicts, and the files that have none.
type tally struct {
	Holds, Fails, Unknown, Unchecked int
	Agreements                       agreements // nil but for a crosscheck
}

func (t *tally) count(m *Model) {
	if m.isUnchecked() {
		t.Unchecked++
	}
	for _, p := range m.Properties {
		if p.Crosscheck != nil {
			if t.Agreements == nil {
				t.Agreements = agreements{}
			}
			t.Agreements[p.Crosscheck.Agreement]++
		}
		switch p.Verdict {
		case checker.Holds:
			t.Holds++
		case checker.Fails:
			t.Fails++
		default:
			t.Unknown++
		}
	}
}

func (m *Model) isUnchecked() bool { return m.Error != nil && len(m.Properties) == 0 }
