package replay

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

func TestRecordingsPlayBack(t *testing.T) {
	for seed := range random.Seeds(150) {
		m, meter := []func(int) *ir.Model{random.Model, random.Game, contract(t)}[seed%3](seed), limit.NewMeter(t.Context(), 0)
		w := walk.New(m, uint64(seed), meter)
		trace, err := w.Start(nil)
		if err != nil {
			continue
		}
		for range 10 {
			w.Move(trace, nil, nil)
		}
		if again, err := Record(m, trace).Play(m, meter); err != nil || !slices.EqualFunc(again.States, trace.States, walk.Same) {
			t.Fatalf("seed %d: another run: %v", seed, err)
		}
	}
}

func contract(t *testing.T) func(int) *ir.Model {
	return func(seed int) *ir.Model {
		source, err := frontend.Load(t.Context(), "random.pdl", []byte(random.Contract(seed)), frontend.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return source.Model
	}
}

func emit(t *testing.T, m *ir.Model, optimize bool) *backends.Output {
	emitted, err := backends.Emit(t.Context(), m, backends.Options{Target: "smv", Optimize: optimize})
	if err != nil {
		t.Fatal(err)
	}
	return emitted
}

// The names and a symbol are keywords of SMV.
const flip = `some output
<?xml version="1.0" encoding="UTF-8"?>
<counter-example type="0" id="4" desc="LTL Counterexample">
<node><state id="1"><value variable="next_1">-0sd8_2</value><value variable="mode">case_1</value></state>
<input id="2"><value variable="in_1">0sd8_5</value></input></node>
<node><state id="2"><value variable="next_1">0sd8_5</value><value variable="mode">case_1</value></state>
<input id="3"><value variable="in_1">0sb8_11111110</value></input></node>
<node><state id="3"><value variable="next_1">-0sd8_2</value><value variable="mode">case_1</value></state></node>
<loops> 1 </loops></counter-example>`

func TestNuSMVTraceIsCheckedStepByStep(t *testing.T) {
	m := ir.New("flip")
	x, in := m.AddVar("", "next", ir.Word(8, true)), m.AddChoice("", "in", ir.Word(8, true))
	mode := m.AddVar("", "mode", ir.Enum("off", "case"))
	x.Next, mode.Init = in.Expr(), m.Builder().Const(mode.Type, ir.IntOf(1))
	m.Legal = m.Builder().Less(in.Expr(), m.Builder().Int(100))
	for _, c := range []struct{ old, new, want string }{
		{"", "", ""},
		{"0sd8_5", "0sd8_6", "in state 2 the trace has next = 5, but the model gives 6"},
		{"0sd8_5", "0sd8_100", "not legal"},
		{"0sd8_5", "500", "not a value of in_1"},
		{"case_1", "off", "not an initial state"},
		{`"mode"`, `"other"`, "mode has no value"},
		{"> 1 <", "> 2 <", "does not return to state 2"},
	} {
		traces, err := ParseNuSMV([]byte(strings.Replace(flip, c.old, c.new, 1)))
		if err != nil || len(traces) != 1 || traces[0].ID != 4 {
			t.Fatal(traces, err)
		}
		trace, err := traces[0].Lift(m, emit(t, m, false), limit.NewMeter(t.Context(), 0))
		if c.want == "" && (err != nil || !trace.Lasso || len(trace.Choices) != 2) || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

func TestTracesOfNuSMV(t *testing.T) {
	if _, err := exec.LookPath("NuSMV"); err != nil {
		t.Skip("NuSMV is not on the PATH")
	}
	lifted := 0
	for seed := range random.Seeds(40) {
		m := []func(int) *ir.Model{random.Model, contract(t)}[seed%2](seed)
		m.Properties = slices.DeleteFunc(m.Properties, func(p ir.Property) bool { return !p.Formula.IsCTL() })
		emitted, folder := emit(t, m, seed%4 > 1), t.TempDir()
		for name, text := range map[string][]byte{"m.smv": emitted.Files[0].Data, "script": []byte("go\ncheck_property\nshow_traces -a -p 4\nquit\n")} {
			if err := os.WriteFile(filepath.Join(folder, name), text, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		command := exec.CommandContext(t.Context(), "NuSMV", "-s", "-source", "script", "m.smv")
		command.Dir = folder
		out, _ := command.Output()
		traces, err := ParseNuSMV(out)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, trace := range traces {
			if _, err := trace.Lift(m, emitted, limit.NewMeter(t.Context(), 0)); err != nil {
				t.Errorf("seed %d, trace %d: %v", seed, trace.ID, err)
			}
			lifted++
		}
	}
	if lifted == 0 {
		t.Error("NuSMV gave no trace")
	}
}
