package smv_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/ir"
)

// eachCase runs a test on the models of a file, which lines of dashes part. The first line of each is its title.
func eachCase(t *testing.T, path string, test func(t *testing.T, title, text string)) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for text := range strings.SplitSeq(string(data), "-- ----\n") {
		title, _, _ := strings.Cut(strings.TrimPrefix(text, "-- "), "\n")
		t.Run(title, func(t *testing.T) { test(t, title, text) })
	}
}

func load(t *testing.T, name, text string) *ir.Model {
	t.Helper()
	source, err := frontend.Load(t.Context(), name, []byte(text), frontend.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return source.Model
}

func check(t *testing.T, m *ir.Model, options checker.Options) *checker.Report {
	t.Helper()
	report, err := checker.Check(t.Context(), m, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func shouldHold(property string) bool { return !strings.HasPrefix(property, "not_") }

func TestMeaning(t *testing.T) {
	verdicts := map[bool]checker.Verdict{true: checker.Holds, false: checker.Fails}
	eachCase(t, "testdata/meaning.smv", func(t *testing.T, title, text string) {
		windows := "\ufeff" + strings.NewReplacer("\n", "\r\n", "  ", "\t").Replace(text)
		for engine, saved := range map[string]string{"explicit": text, "bdd": windows} {
			m := load(t, "case.smv", saved)
			report := check(t, m, checker.Options{Engine: engine, CountStates: true})
			if !strings.HasSuffix(title, fmt.Sprintf(": %v states", report.ReachableStates)) {
				t.Errorf("%s counts %v states", engine, report.ReachableStates)
			}
			if len(m.Properties) < strings.Count(text, "SPEC") {
				t.Errorf("only %d properties were read", len(m.Properties))
			}
			for i, p := range m.Properties {
				if got := report.Results[i]; got.Verdict != verdicts[shouldHold(p.Name)] {
					t.Errorf("%s says that %s %s %s", engine, p.Name, got.Verdict, got.Reason)
				}
			}
		}
	})
}

func TestNuSMVAgreesWithTheCases(t *testing.T) {
	if _, err := exec.LookPath(peer.NuSMV.Command); err != nil {
		t.Skip(peer.NuSMV.Command, " is not on the PATH")
	}
	eachCase(t, "testdata/meaning.smv", func(t *testing.T, _, text string) {
		said, err := peer.NuSMV.Ask(t.Context(), peer.Job{Texts: [][]byte{[]byte(text)}})
		answers := said.Answers
		if err != nil || len(answers) < strings.Count(text, "SPEC") {
			t.Fatal(answers, err)
		}
		for name, answer := range answers {
			if answer.Holds != shouldHold(name[strings.LastIndex(name, ".")+1:]) {
				t.Errorf("NuSMV says %v of %s", answer.Holds, name)
			}
		}
	})
}

// expectRefusal returns the line of the refusal.
func expectRefusal(t *testing.T, text, want string) int {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	_, err := frontend.Load(ctx, "case.smv", []byte(text), frontend.Options{})
	var refusal *diag.Error
	if !errors.As(err, &refusal) || refusal.Pos.Line() == 0 || !strings.Contains(refusal.Message, want) {
		t.Fatalf("got %v, want %q with a position", err, want)
	}
	return refusal.Pos.Line()
}

func TestRefusals(t *testing.T) {
	eachCase(t, "testdata/refused.smv", func(t *testing.T, _, text string) {
		before, after, _ := strings.Cut(text, "-- refused: ")
		message, _, _ := strings.Cut(after, "\n")
		if got, want := expectRefusal(t, text, message), 1+strings.Count(before, "\n"); got != want {
			t.Errorf("refused on line %d, want %d", got, want)
		}
	})
}

// chain fills a pattern with 0 and 1, then 1 and 2, and so on.
func chain(links int, pattern string) string {
	var text strings.Builder
	for i := range links {
		fmt.Fprintf(&text, pattern, i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const top = "MODULE main VAR x : boolean; n : 2..3;\n"
	for _, c := range []struct{ text, want string }{
		{top + "a : m0;" + chain(70, "MODULE m%d VAR a : m%d; b : m%[2]d;\n") + "MODULE m70", "more than 1000000 instances"},
		{top + "a : m0;" + chain(2000, "MODULE m%d VAR a : m%d;\n") + "MODULE m2000", "modules nest deeper than 1000"},
		{top + "a : array 0..4294967295 of array 0..4294967295 of boolean;", "more than 1000000 variables"},
		{top + "a : array 1..5000 of " + strings.Repeat("array 0..0 of ", 500) + "boolean;", "more than 1000000 arrays"},
		{top + "INIT " + strings.Repeat("(", 5000), "nesting is deeper than 1000"},
		{top + "SPEC " + strings.Repeat("AG !", 5000), "nesting is deeper than 1000"},
		{top + "SPEC " + strings.Repeat("EBF 0..1000 ", 11) + "x", "more than 10000 steps"},
		{top + "DEFINE d0 := n;" + chain(40, "d%[2]d := d%[1]d * d%[1]d;"), "more than 1024 bits"},
		{top + "INIT 0..4000000000 in {1, 2}", "more than 10000000 operators"},
	} {
		expectRefusal(t, c.text, c.want)
	}
}

// Dropping a token makes most kinds of mistake, and none may get past the reader's own checks.
func TestDamagedFilesAreReadOrRefused(t *testing.T) {
	token := regexp.MustCompile(`\w+|:=|\S`)
	eachCase(t, "testdata/meaning.smv", func(t *testing.T, _, text string) {
		for _, at := range token.FindAllStringIndex(text, -1) {
			damaged := slices.Delete([]byte(text), at[0], at[1])
			source, err := frontend.Load(t.Context(), "case.smv", damaged, frontend.Options{})
			if err == nil {
				err = ir.Validate(source.Model)
			}
			var refusal *diag.Error
			if err != nil && (!errors.As(err, &refusal) || refusal.Pos.Line() == 0) {
				t.Fatalf("%v\n%s", err, damaged)
			}
		}
	})
}
