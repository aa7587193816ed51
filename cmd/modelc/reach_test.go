package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/modelc/modelc/checker"
)

// Each row of the tables in docs/languages.md has an example, and then a cell for each target or engine.
func TestTablesOfWhatReachesWhat(t *testing.T) {
	page, err := os.ReadFile("../../docs/languages.md")
	if err != nil {
		t.Fatal(err)
	}
	var heading []string
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if len(cells) < 3 {
			continue
		} else if cells[1] == "example" {
			heading = cells
			continue
		}
		columns, isOfLanguages := heading, heading[0] == "language"
		t.Run(cells[1], func(t *testing.T) {
			t.Parallel()
			args, _ := shlex.Split(strings.Trim(cells[1], "`"))
			for i := 2; i < len(cells); i++ {
				got := "no"
				if reaches(t, columns[i], args...) {
					got = "yes"
				} else if isOfLanguages && reaches(t, columns[i], append(args, "-p", "plain: AG true", "--only", "plain")...) {
					got = "part"
				}
				if got != cells[i] {
					t.Errorf("%s: the table has %s, and the truth is %s", columns[i], cells[i], got)
				}
			}
		})
	}
}

func reaches(t *testing.T, column string, args ...string) bool {
	if slices.Contains(checker.Engines(), column) {
		got := modelc(t, "../../examples", append([]string{"check", "--engine", column, "--timeout", "2m"}, args...)...)
		return strings.HasSuffix(got.stdout, "unknown: 0\n")
	}
	return modelc(t, "../../examples", append([]string{"emit", "--to", column}, args...)...).status == 0
}
