package backends_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// askABC returns a verdict for each file, from one process.
func askABC(t *testing.T, files [][]byte) (verdicts []checker.Verdict) {
	folder, script := t.TempDir(), ""
	for i, data := range files {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".aig")), data, 0o666); err != nil {
			t.Fatal(err)
		}
		script += fmt.Sprintf("read_aiger %d.aig; pdr; ", i)
	}
	command := exec.Command("berkeley-abc", "-q", script)
	command.Dir = folder
	out, err := command.CombinedOutput()
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, "Property proved") {
			verdicts = append(verdicts, checker.Holds)
		} else if strings.Contains(line, "was asserted in frame") {
			verdicts = append(verdicts, checker.Fails)
		}
	}
	if err != nil || len(verdicts) != len(files) {
		t.Fatalf("ABC gave %d verdicts for %d files: %v\n%s", len(verdicts), len(files), err, out)
	}
	return verdicts
}

func TestABCAgreesWithTheEnginesOnAIGER(t *testing.T) {
	if _, err := exec.LookPath("berkeley-abc"); err != nil {
		t.Skip("berkeley-abc is not on the PATH")
	}
	var models []*ir.Model
	// ABC takes seconds for a wide variable, or a program whose steps are not merged.
	for seed := range random.Seeds(60) {
		if m := random.Model(seed); !choose.Exceeds(m.Vars[:1], 8) {
			models = append(models, m)
		}
	}
	systems := len(models)
	for seed := range random.Seeds(4) {
		text, properties := random.Contract(seed), []string{"AG (x = 1 -> open)", "AG x + y < 4"}
		if seed%2 == 0 {
			text, properties = text+"program main { (g ++ f(1))*; f(2) }", append(properties, "AG !error")
		}
		source, err := frontend.Load(t.Context(), "random.pdl", []byte(text), frontend.Options{Properties: properties})
		if err != nil {
			t.Fatal(err)
		}
		models = append(models, source.Model)
	}
	var files [][]byte
	var want []checker.Verdict
	var asked []*ir.Model
	for i, whole := range models {
		for _, p := range whole.Properties {
			m := pass.WithProperties(whole, []ir.Property{p})
			output, err := backends.Emit(t.Context(), m, backends.Options{Target: "aiger", Optimize: i%3 > 0 || i >= systems})
			if err != nil && strings.Contains(err.Error(), "which AIGER cannot express") {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			files, asked = append(files, output.Files[0].Data), append(asked, m)
			for _, engine := range []string{"explicit", "sat"} {
				report, err := checker.Check(t.Context(), m, checker.Options{Engine: engine})
				if err != nil {
					t.Fatal(err)
				}
				want = append(want, report.Results[0].Verdict)
			}
		}
	}
	got := askABC(t, files)
	for i, verdict := range got {
		if !slices.Equal(want[2*i:2*i+2], []checker.Verdict{verdict, verdict}) {
			t.Fatalf("ABC says %s, and explicit and sat say %v\n%s", verdict, want[2*i:2*i+2], asked[i])
		}
	}
	if holding := len(slices.DeleteFunc(got, func(v checker.Verdict) bool { return v == checker.Fails })); min(holding, len(files)-holding) < 20 {
		t.Errorf("of %d properties %d hold, which is too one-sided", len(files), holding)
	}
}
