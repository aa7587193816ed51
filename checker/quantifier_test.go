package checker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/random"
)

func verdictsOf(t *testing.T, name, text, engine string, options frontend.Options) (verdicts []Verdict) {
	source, err := frontend.Load(t.Context(), name, []byte(text), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	report, err := Check(t.Context(), source.Model, Options{Engine: engine})
	if err != nil {
		t.Fatal(err)
	}
	for i, result := range report.Results {
		if verdicts = append(verdicts, result.Verdict); result.Verdict == Unknown {
			t.Fatalf("%s: %s\n%s", source.Model.Properties[i].Text, result.Reason, text)
		}
		if result.Trace != nil && len(storyOf(t, source, i, result.Trace).Steps) == 0 {
			t.Fatalf("%s has an empty story", source.Model.Properties[i].Text)
		}
	}
	return verdicts
}

func TestQuantifiersMeanTheirUnrolledForms(t *testing.T) {
	for seed := range random.Seeds(80) {
		text, isProgram := random.Contract(seed), seed%3 == 0
		if isProgram {
			text += "program main { f; (g ++ f(1))* }"
		}
		var options frontend.Options
		if seed%5 == 0 {
			options.Chain = new("nodes=2,confirmations=1")
		}
		quantified, unrolled := random.New(seed).Quantified(isProgram, options.Chain != nil)
		options.Properties = []string{unrolled}
		want := verdictsOf(t, "random.pdl", text, "bdd", options)[0]
		options.Properties = []string{quantified}
		for _, engine := range []string{"auto", "bdd"} {
			if got := verdictsOf(t, "random.pdl", text, engine, options)[0]; got != want {
				t.Fatalf("seed %d, %s: %s %s, but %s %s\n%s", seed, engine, quantified, got, unrolled, want, text)
			}
		}
	}
}

func TestExternalCallMeansACallback(t *testing.T) {
	const depths = 3
	differences := 0
	for seed := range random.Seeds(16) {
		var byDepth []string
		for depth := range depths {
			builtIn, writtenOut := random.Reentrant(seed, depth)
			want := fmt.Sprint(verdictsOf(t, "plain.c", writtenOut, "auto", frontend.Options{}))
			if got := fmt.Sprint(verdictsOf(t, "builtin.c", builtIn, "auto", frontend.Options{Reentry: &depth})); got != want {
				t.Fatalf("seed %d, depth %d: got %s, want %s\n%s\n%s", seed, depth, got, want, builtIn, writtenOut)
			}
			byDepth = append(byDepth, want)
		}
		if strings.Repeat(byDepth[0], depths) != strings.Join(byDepth, "") {
			differences++
		}
	}
	if differences < 4 {
		t.Errorf("re-entry changed a verdict in only %d contracts, which tests too little", differences)
	}
}
