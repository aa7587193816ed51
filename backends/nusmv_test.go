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

// agreeWithNuSMV compares the properties that SMV can express.
func agreeWithNuSMV(t *testing.T, m *ir.Model, optimize bool) {
	t.Parallel()
	options := backends.Options{Target: "smv", Optimize: optimize}
	m.Properties = slices.DeleteFunc(slices.Clone(m.Properties), func(p ir.Property) bool {
		_, err := backends.Emit(t.Context(), pass.WithProperties(m, []ir.Property{p}), options)
		var refusal *diag.Error
		return errors.As(err, &refusal)
	})
	output, err := backends.Emit(t.Context(), m, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	holds, err := peer.NuSMV(ctx, output.Files[0].Data)
	if errors.Is(err, context.DeadlineExceeded) {
		t.Skip("NuSMV did not finish")
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, output.Files[0].Data)
	}
	report, err := checker.Check(t.Context(), m, checker.Options{Engine: "explicit"})
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range output.Properties {
		if got, answered := holds[name]; !answered || got != (report.Results[i].Verdict == checker.Holds) {
			t.Fatalf("NuSMV says %v of %s, which %s\n%s\n%s", got, name, report.Results[i].Verdict, m, output.Files[0].Data)
		}
	}
}

func TestNuSMVAgreesOnRandomInput(t *testing.T) {
	if _, err := exec.LookPath(peer.NuSMVCommand); err != nil {
		t.Skip("NuSMV is not on the PATH")
	}
	for seed := range random.Seeds(300) {
		t.Run(fmt.Sprint("model ", seed), func(t *testing.T) { agreeWithNuSMV(t, random.Model(seed), seed%4 == 0) })
	}
	for seed := range random.Seeds(40) {
		t.Run(fmt.Sprint("contract ", seed), func(t *testing.T) {
			source, err := frontend.Load(t.Context(), "random.pdl", []byte(random.Contract(seed)), frontend.Options{})
			if err != nil {
				t.Fatal(err)
			}
			agreeWithNuSMV(t, source.Model, seed%4 == 0)
		})
	}
	for seed := range random.Seeds(20) {
		t.Run(fmt.Sprint("program ", seed), func(t *testing.T) {
			program := random.C(seed, 8)
			var properties []string
			for _, name := range program.Globals {
				properties = append(properties, "AG "+name+" % 3 != 1", "<main> "+name+" > 5")
			}
			source, err := frontend.Load(t.Context(), "random.c", []byte(program.Text), frontend.Options{Properties: properties})
			if err != nil {
				t.Fatal(err)
			}
			agreeWithNuSMV(t, source.Model, seed%4 == 0)
		})
	}
}
