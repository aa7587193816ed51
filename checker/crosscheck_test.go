package checker

import (
	"context"
	"regexp"
	"slices"
	"testing"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/ir"
)

// The counter gets to 3 only because go is fair.
const fairCounter = `MODULE main
IVAR go : boolean;
VAR n : 0..3;
ASSIGN init(n) := 0; next(n) := go & n < 3 ? n + 1 : n;
JUSTICE go
CTLSPEC NAME moves := EF n = 1
CTLSPEC NAME stays := AG n = 0
CTLSPEC NAME arrives := AF n = 3`

// tampering returns an emitter that replaces a pattern.
func tampering(t *testing.T, pattern, replacement string) emitter {
	return func(ctx context.Context, m *ir.Model, options backends.Options) (*backends.Output, error) {
		output, err := backends.Emit(ctx, m, options)
		if err != nil {
			t.Fatal(err)
		}
		before := slices.Concat(translation{Output: output}.texts()...)
		for i, file := range output.Files {
			output.Files[i].Data = regexp.MustCompile(pattern).ReplaceAll(file.Data, []byte(replacement))
		}
		if slices.Equal(before, slices.Concat(translation{Output: output}.texts()...)) {
			t.Fatalf("%s is not in\n%s", pattern, before)
		}
		return output, nil
	}
}

func TestPlantedFaultsAreCaught(t *testing.T) {
	for _, fault := range []struct {
		name, target, tool, pattern, replacement string
		want                                     Agreement
		property                                 int
	}{
		{"flipped guard", "smv", "nusmv", `n < 3`, `n >= 3`, Disagree, 0},
		{"flipped guard", "ispl", "mcmas", `n <= 2`, `n > 2`, Disagree, 0},
		{"flipped guard", "rm", "mocha", `n <= 2`, `n > 2`, Disagree, 0},
		{"lost fairness", "smv", "nusmv", `JUSTICE\s+go;?`, ``, Disagree, 2},
		{"lost fairness", "ispl", "mcmas", `(?s)Fairness\n.*end Fairness`, ``, Disagree, 2},
		{"swapped properties", "smv", "nusmv", `(?s)(moves :=)([^\n]*)(.*stays :=)([^\n]*)`, `$1$4$3$2`, Disagree, 1},
		{"swapped properties", "ispl", "mcmas", `(?s)(EF moves;)(.*)(AG stays;)`, `$3$2$1`, Disagree, 1},
		{"swapped properties", "rm", "mocha", `(?s)atl "moves"(.*) "stays"`, `atl "stays"$1 "moves"`, Disagree, 1},
		{"lost property", "smv", "nusmv", `CTLSPEC NAME arrives.*`, ``, Unsettled, 2},
		{"broken text", "smv", "nusmv", `ASSIGN`, `ASSIGN (`, Unsettled, 0},
		{"broken text", "ispl", "mcmas", `end Agent`, `end`, Unsettled, 0},
		{"broken text", "rm", "mocha", `endmodule`, `end`, Unsettled, 0},
	} {
		for _, name := range []string{fault.target, fault.tool} {
			t.Run(fault.name+"/"+name, func(t *testing.T) {
				skipIfMissing(t, name)
				m, options := loadModel(t, "counter.smv", fairCounter, frontend.Options{}), CrossOptions{With: []string{name}}
				if fault.target == "rm" { // which has no fairness
					m.Fairness = nil
				}
				clean, err := Crosscheck(t.Context(), m, options)
				if err != nil || clean.Comparisons[fault.property].Agreement != Agree || clean.Files != nil {
					t.Fatal("without the fault: ", clean, err)
				}
				faulty, err := crosscheck(t.Context(), m, options, tampering(t, fault.pattern, fault.replacement))
				if err != nil {
					t.Fatal(err)
				}
				if got := faulty.Comparisons[fault.property]; got.Agreement != fault.want || faulty.Files["model."+fault.target] == nil {
					t.Errorf("got %v, want %s and the emitted file", got, fault.want)
				}
			})
		}
	}
}

func TestMemorylessAnswersAreComparedOnlyWithEachOther(t *testing.T) {
	for want, memoryless := range map[Agreement]Verdict{Agree: Fails, Disagree: Holds} {
		answers := []Answer{{Verdict: Holds}, {Verdict: Holds}, {Verdict: Fails, Memoryless: true}, {Verdict: memoryless, Memoryless: true}}
		if got := agreementOf(answers); got != want {
			t.Errorf("%v: got %s, want %s", answers, got, want)
		}
	}
}
