package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/modelc/modelc/internal/diag"
)

const (
	contextLines = 3
	// The search is quadratic in the difference, so beyond this many lines all between the first and the last change is replaced.
	maxSearched = 40_000
)

// An edit is a line with its mark: ' ', '-' or '+'.
type edit struct {
	mark byte
	line string
}

func marked(mark byte, lines []string) []edit {
	edits := make([]edit, len(lines))
	for i, line := range lines {
		edits[i] = edit{mark, line}
	}
	return edits
}

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

func editScript(before, after []string) []edit {
	start, end := 0, 0
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for start+end < min(len(before), len(after)) && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	edits, old, changed := marked(' ', before[:start]), before[start:len(before)-end], after[start:len(after)-end]
	if isSearchable(old, changed) {
		dmp := diffmatchpatch.New()
		dmp.DiffTimeout = 0 // a time limit would make the result depend on the machine's load
		a, b, lines := dmp.DiffLinesToRunes(strings.Join(old, ""), strings.Join(changed, ""))
		for _, piece := range dmp.DiffCharsToLines(dmp.DiffMainRunes(a, b, false), lines) {
			edits = append(edits, marked("- +"[piece.Type+1], linesOf(piece.Text))...)
		}
	} else {
		edits = slices.Concat(edits, marked('-', old), marked('+', changed))
	}
	return append(edits, marked(' ', before[len(before)-end:])...)
}

func isSearchable(before, after []string) bool {
	const mostDistinct = 1_000_000 // go-diff numbers lines with runes
	surplus := map[string]int{}
	for _, line := range before {
		surplus[line]++
	}
	for _, line := range after {
		surplus[line]--
	}
	unmatched := 0
	for _, n := range surplus {
		unmatched += max(n, -n)
	}
	return unmatched <= maxSearched && len(surplus) <= mostDistinct
}

// unified returns a diff that patch can apply, or "" if the texts are equal.
func unified(path, before, after string) string {
	if before == after {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\t(stored)\n+++ %[1]s\t(emitted now)\n", diag.Printable(path))
	edits := editScript(linesOf(before), linesOf(after))
	done, oldLines, newLines := 0, 0, 0
	for i := 0; i < len(edits); i++ {
		if edits[i].mark == ' ' {
			continue
		}
		start, last := max(i-contextLines, done), i
		for ; i < len(edits) && i <= last+2*contextLines+1; i++ {
			if edits[i].mark != ' ' {
				last = i
			}
		}
		oldLines, newLines = oldLines+start-done, newLines+start-done
		done, i = min(last+contextLines+1, len(edits)), last
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", span(&oldLines, edits[start:done], '+'), span(&newLines, edits[start:done], '-'))
		for _, e := range edits[start:done] {
			if out.WriteString(string(e.mark) + e.line); !strings.HasSuffix(e.line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	return out.String()
}

// span gives one side's start and length for a hunk, and adds the length to the lines seen.
func span(seen *int, hunk []edit, otherSide byte) string {
	length := 0
	for _, e := range hunk {
		if e.mark != otherSide {
			length++
		}
	}
	start := *seen + min(length, 1)
	*seen += length
	return fmt.Sprintf("%d,%d", start, length)
}
