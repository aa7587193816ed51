package replay

// This file reads the XML traces of NuSMV and nuXmv.

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A NuSMV is one trace as "show_traces -p 4" prints it.
type NuSMV struct {
	ID    int    `xml:"id,attr"` // by which "show_property -F xml" refers to it
	Nodes []node `xml:"node"`
	Loops string `xml:"loops"` // the earlier states, from 1, that equal the last
}

// A node is a state, and the inputs with which it is left.
type node struct {
	State []assignment `xml:"state>value"`
	Input []assignment `xml:"input>value"`
}

type assignment struct {
	Variable string `xml:"variable,attr"`
	Value    string `xml:",chardata"`
}

// ParseNuSMV returns the traces in a text, which may hold NuSMV's other output too.
func ParseNuSMV(text []byte) (traces []NuSMV, err error) {
	for {
		start := bytes.Index(text, []byte("<counter-example"))
		if start < 0 {
			return traces, nil
		}
		var trace NuSMV
		decoder := xml.NewDecoder(bytes.NewReader(text[start:]))
		if err := decoder.Decode(&trace); err != nil {
			return nil, fmt.Errorf("trace %d is damaged: %w", len(traces)+1, err)
		}
		traces, text = append(traces, trace), text[start+int(decoder.InputOffset()):]
	}
}

// Lift replays the trace on the model that was emitted. It takes the first state and the inputs from the trace,
// computes the rest, and fails unless each state agrees with the trace's. What --optimize dropped starts at its default.
// It does not judge whether the trace refutes a property: evidence.Validate does, on the model without its boundary.
func (t NuSMV) Lift(m *ir.Model, emitted *backends.Output, meter *limit.Meter) (trace *ir.Trace, err error) {
	defer limit.Catch(&err)
	if len(t.Nodes) == 0 {
		return nil, errors.New("the trace has no state")
	}
	names, ev := spelling{emitted}, ir.NewEvaluator(m)
	trace = &ir.Trace{}
	for i, n := range t.Nodes {
		meter.Poll()
		claimed, err := names.values(m.Vars, n.State)
		if err != nil {
			return nil, fmt.Errorf("state %d: %w", i+1, err)
		}
		if i == 0 {
			if ev.Enter(claimed, nil); !ev.IsInitial() {
				return nil, errors.New("state 1 is not an initial state of this model")
			}
			trace.States = append(trace.States, claimed)
			continue
		}
		choices, err := names.values(m.Choices, t.Nodes[i-1].Input)
		if err != nil {
			return nil, fmt.Errorf("the inputs after state %d: %w", i, err)
		}
		next := make(ir.Valuation, len(m.Vars))
		if ev.Enter(trace.States[i-1], func(v *ir.Var) ir.Int { return choices[v.Index()] }); !ev.Step(next) {
			return nil, fmt.Errorf("the inputs after state %d are not legal", i)
		}
		if v := names.difference(m.Vars, claimed, next); v != nil {
			return nil, fmt.Errorf("in state %d the trace has %s = %s, but the model gives %s",
				i+1, v.FullName(), v.Type.Format(claimed[v.Index()]), v.Type.Format(next[v.Index()]))
		}
		trace.States, trace.Choices = append(trace.States, next), append(trace.Choices, choices)
	}
	// The first of the loops is the longest, so it is the fair one.
	if loops := strings.Fields(strings.ReplaceAll(t.Loops, ",", " ")); len(loops) > 0 {
		start, err := strconv.Atoi(loops[0])
		if err != nil || start < 1 || start > len(trace.Choices) || names.difference(m.Vars, trace.States[start-1], trace.States[len(trace.Choices)]) != nil {
			return nil, fmt.Errorf("the last state does not return to state %s", loops[0])
		}
		if trace.Lasso, trace.Loop = true, start-1; m.Atomic != nil {
			evidence.StartLoopAt(m, trace, m.Atomic.Boundary, meter)
		}
	}
	return trace, nil
}

// A spelling is how an emitted model writes names and values.
type spelling struct{ *backends.Output }

func (s spelling) values(vars []*ir.Var, given []assignment) (ir.Valuation, error) {
	texts := map[string]string{}
	for _, a := range given {
		texts[a.Variable] = strings.TrimSpace(a.Value)
	}
	values := make(ir.Valuation, len(vars))
	for i, v := range vars {
		name, wasEmitted := s.Names[v.FullName()]
		// NuSMV takes a variable with one value for a constant, and does not list it.
		if values[i] = fallback(v); !wasEmitted || v.Type.Values().IsPoint() {
			continue
		}
		text, ok := texts[name]
		if !ok {
			return nil, fmt.Errorf("%s has no value", name)
		}
		if values[i], ok = s.value(v.Type, text); !ok || !v.Type.Values().Has(values[i]) {
			return nil, fmt.Errorf("%q is not a value of %s", text, name)
		}
	}
	return values, nil
}

func (s spelling) value(t *ir.Type, text string) (ir.Int, bool) {
	switch t.Kind() {
	case ir.KindBool:
		return num.OfBool(text == "TRUE"), text == "TRUE" || text == "FALSE"
	case ir.KindEnum:
		i := slices.IndexFunc(t.Symbols(), func(symbol string) bool { return s.Symbols[symbol] == text })
		return num.Of(int64(i)), i >= 0
	}
	digits, isNegative := strings.CutPrefix(text, "-")
	value, ok := num.Parse(digits, 10)
	if word := wordForm().FindStringSubmatch(digits); word != nil {
		width, _ := strconv.Atoi(word[3])
		value, ok = num.Parse(word[4], map[string]int{"b": 2, "o": 8, "d": 10, "h": 16}[word[2]])
		if word[1] == "s" && !isNegative {
			value = value.Wrap(width, true)
		}
	}
	if isNegative {
		value = value.Neg()
	}
	return value, ok
}

var wordForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^0([us]?)([bodh])([1-9][0-9]?)_([0-9a-fA-F]+)$`) })

// difference returns an emitted variable in which two states differ, or nil.
func (s spelling) difference(vars []*ir.Var, a, b ir.Valuation) *ir.Var {
	for i, v := range vars {
		if !a[i].Eq(b[i]) && s.Names[v.FullName()] != "" {
			return v
		}
	}
	return nil
}
