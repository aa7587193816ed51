package backends_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// agree compares the properties that a target can express.
func agree(t *testing.T, tool peer.Tool, m *ir.Model, optimize bool) {
	t.Parallel()
	options := backends.Options{Target: tool.Target, Optimize: optimize}
	var kept []ir.Property // some are refused only beside others
	for _, p := range m.Properties {
		more := append(slices.Clone(kept), p)
		var refusal *diag.Error
		if _, err := backends.Emit(t.Context(), pass.WithProperties(m, more), options); !errors.As(err, &refusal) {
			kept = more
		}
	}
	if m.Properties = kept; len(kept) == 0 {
		t.Skip("the target refuses every property")
	}
	output, err := backends.Emit(t.Context(), m, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	var texts [][]byte
	for _, file := range output.Files {
		texts = append(texts, file.Data)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	holds, err := tool.Run(ctx, texts)
	if errors.Is(err, context.DeadlineExceeded) {
		t.Skip(tool.Command, " did not finish")
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, texts)
	}
	report, err := checker.Check(t.Context(), m, checker.Options{Engine: "explicit"})
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range output.Properties {
		if got, answered := holds[name]; !answered || got != (report.Results[i].Verdict == checker.Holds) {
			t.Fatalf("%s says %v of %s, which %s\n%s\n%s", tool.Command, holds, name, report.Results[i].Verdict, m, texts)
		}
	}
}

func load(t *testing.T, name, text string, properties ...string) *ir.Model {
	source, err := frontend.Load(t.Context(), name, []byte(text), frontend.Options{Properties: properties})
	if err != nil {
		t.Fatal(err)
	}
	return source.Model
}

func TestPeersAgreeOnRandomInput(t *testing.T) {
	kinds := []struct {
		name     string
		seeds    int
		generate func(t *testing.T, seed int) *ir.Model
	}{
		{"model", 200, func(_ *testing.T, seed int) *ir.Model { return random.Model(seed) }},
		{"game", 100, func(_ *testing.T, seed int) *ir.Model { return random.Game(seed) }},
		{"knowledge", 60, func(_ *testing.T, seed int) *ir.Model { return random.Observed(seed) }},
		{"wallets", 20, func(t *testing.T, seed int) *ir.Model { return load(t, "random.wcgs", random.Wallets(seed)) }},
		{"contract", 25, func(t *testing.T, seed int) *ir.Model { return load(t, "random.pdl", random.Contract(seed)) }},
		{"program", 10, func(t *testing.T, seed int) *ir.Model {
			program := random.C(seed, 8)
			var properties []string
			for _, name := range program.Globals {
				properties = append(properties, "AG "+name+" % 3 != 1", "<main> "+name+" > 5")
			}
			return load(t, "random.c", program.Text, properties...)
		}},
	}
	for _, tool := range peer.Tools {
		t.Run(tool.Command, func(t *testing.T) {
			if _, err := exec.LookPath(tool.Command); err != nil {
				t.Skip(tool.Command, " is not on the PATH")
			}
			for _, kind := range kinds {
				for seed := range random.Seeds(kind.seeds) {
					t.Run(fmt.Sprint(kind.name, " ", seed), func(t *testing.T) { agree(t, tool, kind.generate(t, seed), seed%4 == 0) })
				}
			}
		})
	}
}

func TestStrategyLogicAgreesWithTheMemorylessSearch(t *testing.T) {
	if _, err := exec.LookPath(peer.SLKCommand); err != nil {
		t.Skip(peer.SLKCommand, " is not on the PATH")
	}
	for seed := range random.Seeds(100) {
		for _, encoding := range []string{"polynomial", "naive"} {
			t.Run(fmt.Sprint(encoding, " ", seed), func(t *testing.T) {
				t.Parallel()
				source, err := frontend.Load(t.Context(), "random.srml", []byte(random.SRML(seed, 2)), frontend.Options{Encoding: encoding})
				if err != nil {
					t.Fatal(err)
				}
				output, err := backends.Emit(t.Context(), source.Model, backends.Options{Target: "ispl"})
				if err != nil {
					t.Fatal(err)
				}
				holds, err := peer.SLK(t.Context(), output.Files[0].Data)
				if err != nil {
					t.Fatalf("%v\n%s", err, output.Files[0].Data)
				}
				report, err := checker.Check(t.Context(), source.Model, checker.Options{Strategies: "memoryless"})
				if err != nil {
					t.Fatal(err)
				}
				for i, name := range output.Properties {
					if got, answered := holds[name]; !answered || report.Results[i].Verdict != map[bool]checker.Verdict{true: checker.Holds, false: checker.Fails}[got] {
						t.Fatalf("MCMAS-SLK says %v of %s, which %s\n%s", holds, name, report.Results[i].Verdict, random.SRML(seed, 2))
					}
				}
			})
		}
	}
}
