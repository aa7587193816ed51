package pass

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// maxNamed bounds the values of an integer that become symbols.
const maxNamed = 32

// Tabulate lists the reachable steps, and gives each variable a decision tree that is right on all of them.
// A tree shares nothing, so it can be far shorter to write out than the expression that it replaces.
// Unlike other passes it is only for emitting, since an integer that takes few of its values becomes symbols: is80, is100.
// It returns nil if there is no step, if finding them takes more than so many attempts, or if a value is wider than 32 bits.
func Tabulate(source *ir.Model, attempts int, meter *limit.Meter) *ir.Model {
	t := listSteps(Copy(source), attempts, meter)
	if t == nil {
		return nil
	}
	if sparse := t.sparseIntegers(); len(sparse) > 0 {
		if t = listSteps(rewrite{named: sparse}.apply(t.model), attempts, meter); t == nil {
			return nil
		}
	}
	for _, v := range t.model.Vars {
		v.Next = t.treeFor(v)
	}
	return Copy(t.model)
}

func symbolOf(number ir.Int) string { return "is" + strings.Replace(number.String(), "-", "_minus", 1) }

// NumberOf returns the integer that Tabulate made a symbol of.
func NumberOf(symbol string) ir.Int {
	number, _ := num.Parse(strings.Replace(strings.TrimPrefix(symbol, "is"), "_minus", "-", 1), 10)
	return number
}

func listSteps(m *ir.Model, attempts int, meter *limit.Meter) *stepTable {
	isWide := func(v *ir.Var) bool { return !v.Type.Values().Within(ir.Word(32, true).Values()) }
	t := &stepTable{model: m, meter: meter, attempts: attempts, known: map[string]bool{}}
	if slices.ContainsFunc(slices.Concat(m.Vars, m.Choices), isWide) || !t.findInitialStates() || !t.findSteps() || len(t.steps) == 0 {
		return nil
	}
	return t
}

// sparseIntegers returns the reachable values of each integer that has few, and wide gaps between them.
func (t *stepTable) sparseIntegers() map[*ir.Var][]ir.Int {
	sparse := map[*ir.Var][]ir.Int{}
	for i, v := range t.model.Vars {
		if v.Expr().Sort() != nil || v.Control {
			continue
		}
		var values []ir.Int
		for _, state := range t.states {
			values = append(values, state[i])
		}
		slices.SortFunc(values, ir.Int.Cmp)
		values = slices.CompactFunc(values, ir.Int.Eq)
		if len(values) <= maxNamed && choose.Exceeds([]*ir.Var{v}, max(maxNamed, 2*len(values))) {
			sparse[v] = values
		}
	}
	for _, f := range logic.Find(ir.Knowledge, t.model.Properties...) { // a view must stay a list of variables
		for _, v := range ir.Support(slices.Concat(f.Views()...)...) {
			delete(sparse, v)
		}
	}
	return sparse
}

type stepTable struct {
	model    *ir.Model
	meter    *limit.Meter
	attempts int // that are left
	states   []ir.Valuation
	known    map[string]bool
	steps    []listedStep
}

type listedStep struct{ state, choices, next []int32 }

func (s listedStep) value(v *ir.Var) int32 {
	if v.IsChoice() {
		return s.choices[v.Index()]
	}
	return s.state[v.Index()]
}

func compact(values ir.Valuation) []int32 {
	small := make([]int32, len(values))
	for i, value := range values {
		small[i] = int32(value.Index())
	}
	return small
}

func keyOf(values []int32) string {
	key, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(key)
}

// mayTry counts one attempt.
func (t *stepTable) mayTry() bool {
	t.meter.Tick()
	t.attempts--
	return t.attempts >= 0
}

func (t *stepTable) add(state ir.Valuation) {
	if key := keyOf(compact(state)); !t.known[key] {
		t.known[key], t.states = true, append(t.states, slices.Clone(state))
	}
}

func (t *stepTable) findInitialStates() bool {
	ev, state := ir.NewEvaluator(t.model), make(ir.Valuation, len(t.model.Vars))
	choose.Each(func(pick choose.Pick) bool {
		if choose.Start(t.model, ev, state, pick) {
			t.add(state)
		}
		return t.mayTry()
	})
	return t.mayTry()
}

// findSteps picks every choice, since a tree may test one that the expression had no need to read.
func (t *stepTable) findSteps() bool {
	m := t.model
	ev, choices, next := ir.NewEvaluator(m), make(ir.Valuation, len(m.Choices)), make(ir.Valuation, len(m.Vars))
	picked := make([]bool, len(m.Choices))
	for i := 0; i < len(t.states) && t.mayTry(); i++ {
		state := compact(t.states[i])
		choose.Each(func(pick choose.Pick) bool {
			clear(picked)
			choice := func(v *ir.Var) ir.Int {
				if !picked[v.Index()] {
					picked[v.Index()], choices[v.Index()] = true, pick(v)
				}
				return choices[v.Index()]
			}
			if ev.Enter(t.states[i], choice); ev.Step(next) {
				for _, v := range m.Choices {
					choice(v)
				}
				t.add(next)
				t.steps = append(t.steps, listedStep{state, compact(choices), compact(next)})
			}
			return t.mayTry()
		})
	}
	return t.mayTry()
}

func (t *stepTable) treeFor(v *ir.Var) *ir.Expr {
	tree := decisionTree{b: t.model.Builder(), meter: t.meter, target: v, columns: ir.Support(v.Expr(), v.Next)}
	var rows []row
	seen := map[string]bool{}
	for _, step := range t.steps {
		t.meter.Tick()
		cells := make([]int32, len(tree.columns))
		for i, column := range tree.columns {
			cells[i] = step.value(column)
		}
		if key := keyOf(cells); !seen[key] {
			seen[key], rows = true, append(rows, row{cells, step.next[v.Index()]})
		}
	}
	return tree.grow(rows)
}

func constant(b *ir.Builder, t *ir.Type, value int32) *ir.Expr {
	return b.Const(t, num.Of(int64(value)))
}
