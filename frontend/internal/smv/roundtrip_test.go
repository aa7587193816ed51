package smv_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// readBack checks that SMV keeps the names and verdicts of the properties that it can express, and returns the model as read.
func readBack(t *testing.T, m *ir.Model, engine string) *ir.Model {
	t.Helper()
	options := backends.Options{Target: "smv"}
	m.Properties = slices.DeleteFunc(slices.Clone(m.Properties), func(p ir.Property) bool {
		_, err := backends.Emit(t.Context(), pass.WithProperties(m, []ir.Property{p}), options)
		var refusal *diag.Error
		return errors.As(err, &refusal)
	})
	output, err := backends.Emit(t.Context(), m, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	text := string(output.Files[0].Data)
	back := load(t, "emitted.smv", text)
	if len(back.Properties) != len(m.Properties) {
		t.Fatalf("read %d properties, want %d\n%s", len(back.Properties), len(m.Properties), text)
	}
	want, got := check(t, m, checker.Options{Engine: engine}), check(t, back, checker.Options{})
	for i, p := range back.Properties {
		if verdict := got.Results[i].Verdict; p.Name != output.Properties[i] || verdict != want.Results[i].Verdict || verdict == checker.Unknown {
			t.Fatalf("%s %s, but read back, %s %s\n%s\n%s", output.Properties[i], want.Results[i].Verdict, p.Name, verdict, m, text)
		}
	}
	return back
}

func TestCasesReadBack(t *testing.T) {
	eachCase(t, "testdata/meaning.smv", func(t *testing.T, _, text string) { readBack(t, load(t, "case.smv", text), "explicit") })
}

// Without its program counters, a contract takes the engines minutes.
func TestExamplesReadBackWithTheirCounters(t *testing.T) {
	for _, name := range []string{"escrow.c", "search.c", "token.c", "treasury.json", "turnstile.pdl"} {
		data, err := os.ReadFile(filepath.Join("../../../examples", name))
		if err != nil {
			t.Fatal(err)
		}
		back := readBack(t, load(t, name, string(data)), "auto")
		if !slices.ContainsFunc(back.Vars, func(v *ir.Var) bool { return v.Control }) {
			t.Errorf("%s has lost its program counters", name)
		}
	}
}
