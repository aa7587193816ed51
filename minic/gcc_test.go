package minic_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// native compiles and runs a C file with gcc, and returns its output.
func native(t *testing.T, text string) (string, error) {
	path := filepath.Join(t.TempDir(), "native")
	if err := os.WriteFile(path+".c", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("gcc", "-std=gnu11", "-m32", "-fwrapv", "-w", "-o", path, path+".c").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	out, err := exec.Command(path).Output()
	return string(out), err
}

// finalValues runs a model that makes no choice, and prints the variables when it is done.
func finalValues(m *ir.Model, names []string) string {
	ev, state, index := ir.NewEvaluator(m), make(ir.Valuation, len(m.Vars)), map[string]int{}
	for i, v := range m.Vars {
		if index[v.FullName()] = i; v.Init != nil {
			state[i] = v.Init.Value()
		}
	}
	sinks := map[string]*ir.Expr{}
	for _, d := range m.Defines {
		sinks[d.Name] = d.Expr
	}
	for next := make(ir.Valuation, len(state)); ; state, next = next, state {
		if ev.Enter(state, func(v *ir.Var) ir.Int { return v.Type.Values().Hi }); ev.Holds(sinks["error"]) {
			return "error"
		}
		if ev.Holds(sinks["done"]) {
			break
		}
		ev.Step(next)
	}
	var out strings.Builder
	for _, name := range names {
		fmt.Fprintf(&out, "%s = %s\n", name, state[index[name]])
	}
	return out.String()
}

func TestRandomProgramsEndAsWithGCC(t *testing.T) {
	if _, err := native(t, "int main(void) { return 0; }"); err != nil {
		t.Skipf("needs gcc with -m32 (Debian: gcc-multilib): %v", err)
	}
	for seed := range random.Seeds(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			program := random.C(seed, 30+seed%50)
			harness := "#define main tested\n" + program.Text + "#undef main\nint printf(const char *, ...);\nint main(void) {\ntested();\n"
			for _, name := range program.Globals {
				harness += fmt.Sprintf("printf(%s < 0 ? \"%[1]s = %%lld\\n\" : \"%[1]s = %%llu\\n\", (long long)%[1]s);\n", name)
			}
			want, err := native(t, harness+"return 0;\n}\n")
			if err != nil {
				t.Fatalf("%v\n%s", err, program.Text)
			}
			load := func(name, text string) *ir.Model {
				source, err := frontend.Load(t.Context(), name, []byte(text), frontend.Options{})
				if err != nil {
					t.Fatalf("%v\n%s", err, text)
				}
				if got := finalValues(source.Model, program.Globals); got != want {
					t.Fatalf("%s ends with\n%s\nbut gcc with\n%s\n%s", name, got, want, program.Text)
				}
				return source.Model
			}
			m := load("random.c", program.Text)
			// The printed stages must mean the same.
			asPDL, err := frontend.View(t.Context(), "random.c", []byte(program.Text), frontend.Options{}, "pdl")
			if err != nil {
				t.Fatal(err)
			}
			if load("random.pdl", asPDL); seed%10 == 0 {
				load("random.ir", m.String())
			}
		})
	}
}
