package report

// This file words the results of a crosscheck.

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
)

// Compared returns the result of a crosscheck. It has the verdict of the first judge that gave one, unless something speaks against it.
func Compared(name, formula string, line int, c checker.Comparison) Property {
	p := Property{Name: name, Formula: formula, Line: line, Verdict: checker.Unknown, Crosscheck: &c}
	var said []string
	for _, a := range c.Answers {
		if a.Verdict != checker.Skipped {
			said = append(said, strings.TrimSuffix(a.Judge+" "+string(a.Verdict)+": "+a.Reason, ": "))
		}
	}
	first := slices.IndexFunc(c.Answers, func(a checker.Answer) bool {
		return !a.Memoryless && (a.Verdict == checker.Holds || a.Verdict == checker.Fails)
	})
	if first < 0 || p.status() != OK {
		p.Reason = string(c.Agreement) + ": " + strings.Join(said, "; ")
	} else {
		p.Verdict, p.Engine = c.Answers[first].Verdict, c.Answers[first].Judge
	}
	return p
}

var statusOfAgreement = map[checker.Agreement]Status{checker.Disagree: Differs, checker.Unsettled: Unknown}

func (m *Model) isCrosschecked() bool {
	return len(m.Properties) > 0 && !slices.ContainsFunc(m.Properties, func(p Property) bool { return p.Crosscheck == nil })
}

// table has a row for each property and a column for each judge that was asked anything. Reasons follow it.
func (w *textWriter) table(m *Model) {
	var shown []int
	for k := range m.Properties[0].Crosscheck.Answers {
		if slices.ContainsFunc(m.Properties, func(p Property) bool { return p.answer(k).Verdict != checker.Skipped }) {
			shown = append(shown, k)
		}
	}
	table := tabwriter.NewWriter(w.out, 0, 0, 2, ' ', 0)
	row := func(name string, cell func(judge int) string, last string) {
		cells := []string{"", diag.Printable(strings.ReplaceAll(name, "\t", " "))}
		for _, k := range shown {
			cells = append(cells, diag.Printable(cell(k)))
		}
		fmt.Fprintln(table, strings.Join(append(cells, last), "\t"))
	}
	row("property", func(k int) string { return m.Properties[0].answer(k).Judge }, "result")
	for _, p := range m.Properties {
		result := string(p.Crosscheck.Agreement)
		if p.status() != OK {
			result = strings.ToUpper(result)
		}
		row(p.Name, func(k int) string {
			return strings.Replace(string(p.answer(k).Verdict), string(checker.Skipped), "-", 1)
		}, result)
	}
	table.Flush()
	if slices.ContainsFunc(shown, func(k int) bool { return m.Properties[0].answer(k).Memoryless }) {
		w.line("  mcmas-slk and memoryless answer another question, and are compared only with each other")
	}
	for k := range m.Properties[0].Crosscheck.Answers {
		w.reasons(m.Properties, k)
	}
	if m.Saved != "" {
		w.line("  The files that reproduce it are in %s", m.Saved)
	}
}

// Table returns the table of a crosscheck as text, or "" for another result.
func (m *Model) Table() string {
	var text strings.Builder
	if w := (&textWriter{out: bufio.NewWriter(&text)}); m.isCrosschecked() {
		w.table(m)
		w.out.Flush()
	}
	return text.String()
}

// answer is safe on a report that was read from a file.
func (p Property) answer(judge int) checker.Answer {
	if judge >= len(p.Crosscheck.Answers) {
		return checker.Answer{Verdict: checker.Skipped}
	}
	return p.Crosscheck.Answers[judge]
}

// reasons says why a judge gave no verdict, once for the properties that share a reason.
func (w *textWriter) reasons(properties []Property, judge int) {
	var distinct []checker.Answer
	names := map[checker.Answer][]string{}
	for _, p := range properties {
		if a := p.answer(judge); a.Reason != "" {
			a.Reason = strings.Replace(a.Reason, "property "+p.Name+" ", "it ", 1)
			if names[a] == nil {
				distinct = append(distinct, a)
			}
			names[a] = append(names[a], p.Name)
		}
	}
	for _, a := range distinct {
		which := ""
		if len(names[a]) < len(properties) {
			which = " for " + strings.Join(names[a], ", ")
		}
		w.line("  %s %s%s: %s", a.Judge, a.Verdict, which, a.Reason)
	}
}

var agreementKinds = []checker.Agreement{checker.Agree, checker.Disagree, checker.Unsettled, checker.Uncompared}

// agreements counts the results of a crosscheck.
type agreements map[checker.Agreement]int

func (a agreements) String() string {
	var counts []string
	for _, kind := range agreementKinds {
		counts = append(counts, fmt.Sprint(kind, ": ", a[kind]))
	}
	return strings.Join(counts, ", ")
}
