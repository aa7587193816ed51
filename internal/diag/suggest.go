package diag

import (
	"iter"
	"strings"
)

// Suggest adds a hint if one of the known names is a likely spelling of name.
func (e *Error) Suggest(name string, known iter.Seq[string]) *Error {
	const longest = 64 // the distance is quadratic in the length
	best, bestDistance := "", min(len(name)/3, 2)+1
	for candidate := range known {
		if len(candidate) > longest || len(name) > longest || candidate == name {
			continue
		}
		d := editDistance(strings.ToLower(name), strings.ToLower(candidate))
		if d < bestDistance || d == bestDistance && candidate < best {
			best, bestDistance = candidate, d
		}
	}
	if best != "" {
		e.Hint = "did you mean " + best + "?"
	}
	return e
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// List joins the first few of some names, for a message.
func List(names []string) string {
	const most = 12
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return strings.Join(names[:most], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}
