package replay

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/peer"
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
	emitted, err := backends.Emit(t.Context(), m, backends.Options{Target: "smv"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{"", "", ""},
		{"0sd8_5", "0sd8_6", "in state 2 the trace has next = 5, but the model gives 6"},
		{"0sd8_5", "0sd8_100", "not legal"},
		{"0sd8_5", "500", "not a value of in_1"},
		{"case_1", "off", "not an initial state"},
		{`"mode"`, `"other"`, "mode has no value"},
		{"> 1 <", "> 2 <", "does not return to state 2"},
	} {
		traces, err := peer.NuSMVRuns([]byte(strings.Replace(flip, c.old, c.new, 1)))
		if err != nil || len(traces) != 1 {
			t.Fatal(traces, err)
		}
		trace, err := Follow(traces[0], m, emitted, limit.NewMeter(t.Context(), 0))
		if c.want == "" && (err != nil || !trace.Lasso || len(trace.Choices) != 2) || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("with %s for %s: got %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

// A tool's run of the text of --optimize is followed on the shrunk model, and then lifted.
func TestRunsOfAShrunkModelAreLifted(t *testing.T) {
	for _, property := range []string{"AG x < 3", "AG EF x = 0"} {
		const text = "unsigned char x; void add(_Bool twice) { unsigned char n = 1 + twice; require(x < 3); x += n; }"
		source, err := frontend.Load(t.Context(), "add.c", []byte(text), frontend.Options{Properties: []string{property}})
		if err != nil {
			t.Fatal(err)
		}
		meter := limit.NewMeter(t.Context(), 0)
		shrunk, lift := pass.Shrink(source.Model, meter)
		x := func(m *ir.Model, trace *ir.Trace) ir.Int {
			return walk.Last(trace)[slices.IndexFunc(m.Vars, func(v *ir.Var) bool { return v.FullName() == "x" })]
		}
		w := walk.New(shrunk, 1, meter)
		trace, err := w.Start(nil)
		for err == nil && x(shrunk, trace).Less(ir.IntOf(3)) {
			_, err = w.Move(trace, nil, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		if lifted, err := lift(trace); err != nil || !x(source.Model, lifted).Eq(x(shrunk, trace)) {
			t.Errorf("%s: %v", property, err)
		}
	}
}
