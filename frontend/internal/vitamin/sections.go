package vitamin

// This file splits the text into sections, lines and words.

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
)

var (
	known   = strings.Fields("Name_State Atomic_propositions Initial_State Number_of_agents Agent_labels Transition Labelling Wallets")
	skipped = strings.Fields("Unknown_Transition_by Unkown_Transition_by Costs_for_actions Costs_for_actions_split Capacities Capacities_assignment Actions_for_capacities")
	refused = strings.Fields("Transition_With_Costs Clocks Clock_constraints Invariants Preorder Number_of_demons")
)

type line struct {
	file   *diag.File
	number int
	text   string
}

// A word is part of a line. Its column is found only for a message, since lines are long.
type word struct {
	text   string
	line   *line
	offset int
}

func (w word) pos() diag.Pos {
	return w.line.file.At(w.line.number, utf8.RuneCountInString(w.line.text[:w.offset])+1)
}

func (l *line) start() diag.Pos { return l.file.At(l.number, 1) }

// split returns the words between spaces, and between the separator if that is not 0.
func (l *line) split(offset int, separator rune) (words []word) {
	for text := range strings.FieldsFuncSeq(l.text[offset:], func(r rune) bool { return unicode.IsSpace(r) || r == separator }) {
		offset += strings.Index(l.text[offset:], text)
		words = append(words, word{norm.NFC.String(text), l, offset})
		offset += len(text)
	}
	return words
}

// cells calls visit on each word that is not 0, with its number, and returns how many words there are.
func (l *line) cells(visit func(column int, cell word)) (count int) {
	const zeros = "0 0 0 0 0 0 0 0 " // nearly all of a large file
	for rest := l.text; ; count++ {
		for strings.HasPrefix(rest, zeros) {
			rest, count = rest[len(zeros):], count+len(zeros)/2
		}
		if rest = strings.TrimLeftFunc(rest, unicode.IsSpace); rest == "" {
			return count
		}
		end := strings.IndexFunc(rest, unicode.IsSpace)
		if end < 0 {
			end = len(rest)
		}
		if rest[:end] != "0" {
			visit(count, word{rest[:end], l, len(l.text) - len(rest)})
		}
		rest = strings.TrimPrefix(rest[end:], " ")
	}
}

type section struct {
	name  string
	pos   diag.Pos
	lines []*line
}

func (s *section) words() (words []word) {
	for _, l := range s.lines {
		words = append(words, l.split(0, 0)...)
	}
	return words
}

// only returns the one word that the section must have.
func (s *section) only() word {
	words := s.words()
	if len(words) != 1 {
		diag.Fail(s.pos, "%s has %d words, but takes one", s.name, len(words))
	}
	return words[0]
}

// names returns the words, which must be distinct, and the place of each.
func (s *section) names() (names []string, places map[string]int) {
	places = map[string]int{}
	for i, w := range s.words() {
		if _, isTaken := places[w.text]; isTaken {
			diag.Fail(w.pos(), "%s has %s twice", s.name, w.text)
		}
		names, places[w.text] = append(names, w.text), i
	}
	return names, places
}

func (s *section) wantLines(count int) {
	if len(s.lines) != count {
		diag.Fail(s.pos, "%s has %d lines, but there are %d states", s.name, len(s.lines), count)
	}
}

type sections map[string]*section

func split(source *diag.File) sections {
	all, headings := sections{}, slices.Concat(known, skipped)
	var current *section
	number := 0
	for text := range strings.SplitSeq(source.Text, "\n") {
		number++
		l := &line{source, number, text}
		switch trimmed := strings.TrimSpace(text); {
		case trimmed == "" || strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//"):
		case slices.Contains(refused, trimmed):
			diag.Fail(l.start(), "the section %s belongs to a kind of model that modelc does not read", trimmed)
		case all[trimmed] != nil:
			diag.Fail(l.start(), "there is already a section %s, on line %d", trimmed, all[trimmed].pos.Line())
		case slices.Contains(headings, trimmed):
			current = &section{name: trimmed, pos: l.start()}
			all[trimmed] = current
		case current == nil:
			panic(diag.Errorf(l.start(), "expected the name of a section").WithHint("these are: %s", strings.Join(known, ", ")))
		default:
			if slices.Contains(skipped, current.name) {
				refuseMisspeltHeading(l, trimmed)
			}
			current.lines = append(current.lines, l)
		}
	}
	for _, name := range []string{"Name_State", "Initial_State", "Number_of_agents", "Transition"} {
		if all[name] == nil {
			diag.Fail(source.Start(), "the section %s is missing", name)
		}
	}
	return all
}

// refuseMisspeltHeading keeps a skipped section from swallowing the next one.
func refuseMisspeltHeading(l *line, text string) {
	const longest = 40 // a row of a table is no heading
	if len(text) > longest {
		return
	}
	if err := diag.Errorf(l.start(), "there is no section called %s", text).Suggest(text, slices.Values(known)); err.Hint != "" {
		panic(err)
	}
}
