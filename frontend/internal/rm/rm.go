// Package rm reads Reactive Modules in the dialect of cMocha, which docs/reading-rm.md describes.
// A round is a step, and each instance of a simple module is an agent.
package rm

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/modelc/modelc/frontend/internal/guarded"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// The most variables or instances that a module may have, and the most nodes that reading a file may make.
const (
	maxInstances = 1_000_000
	maxNodes     = 10_000_000
)

var one = num.Of(1)

type budget struct {
	meter *limit.Meter
	nodes int
}

// spend counts nodes that are about to be made.
func (b *budget) spend(nodes int, pos diag.Pos) {
	b.meter.Tick()
	if b.nodes += nodes; b.nodes > maxNodes {
		diag.Fail(pos, "written out, the model has more than %d operators by here", maxNodes)
	}
}

// A System is a module as a model that has no properties yet, with the scope in which to compile them.
type System struct {
	Model    *ir.Model
	Scope    *semantics.Scope
	Warnings []string // compiling a property may add one

	b      *ir.Builder
	prover *guarded.Prover
	source *diag.File
	file   *parser
	top    *module

	visible     map[string]*variable // what a specification can name
	hidden      map[string]bool      // the other variables, by their bare and their full names
	labels      map[string]int
	cells       []*cell // in the order of Model.Vars
	processes   []*process
	occurrences map[string]occurrence
	decides     [][]*part // for each of Model.Choices
	formulas    map[*syntax.Expr]*expr
	warned      map[diag.Pos]bool
}

// Read panics with a *diag.Error, for limit.Catch. If top is "", it takes Main, or else the last module.
func Read(source *diag.File, top string, meter *limit.Meter) *System {
	file := parse(source, meter)
	if top != "" && file.modules[top] == nil {
		panic(diag.Errorf(diag.Pos{}, "%s: there is no module called %s", source.Name, top).
			WithHint("the modules are: %s", diag.List(slices.Sorted(maps.Keys(file.modules)))))
	}
	s := lower(source, file, cmp.Or(file.modules[top], file.modules["Main"], file.defined[len(file.defined)-1]))
	// Lowering is what checks a module, and a fault in one that is not used is still a fault.
	checked := maps.Clone(s.occurrences)
	for _, m := range slices.Backward(file.defined) {
		if checked[m.name.Text].count == 0 {
			maps.Copy(checked, lower(source, file, m).occurrences)
		}
	}
	if s.openScope(); file.IsEmitted() {
		guarded.MarkCounters(s.Model)
	}
	return s
}

func lower(source *diag.File, file *parser, top *module) *System {
	m := ir.New(diag.Stem(source.Name))
	s := &System{
		Model: m, b: m.Builder(), prover: guarded.NewProver(m.Builder(), file.meter), source: source, file: file, top: top,
		visible: map[string]*variable{}, hidden: map[string]bool{}, labels: map[string]int{}, occurrences: map[string]occurrence{},
		formulas: map[*syntax.Expr]*expr{}, warned: map[diag.Pos]bool{},
	}
	at := site{label: s.freshLabel(top.name.Text), isTop: true}
	for _, port := range top.ports {
		s.newVariable(port, at)
	}
	s.instantiate(top, s.visible, at)
	for _, p := range s.schedule() {
		s.firstRound(p)
		s.laterRounds(p)
	}
	for _, c := range s.cells {
		c.Next = s.next(c, c.whole())
	}
	return s
}

func (s *System) warn(pos diag.Pos, format string, args ...any) {
	if !s.warned[pos] {
		s.Warnings, s.warned[pos] = append(s.Warnings, pos.String()+": "+fmt.Sprintf(format, args...)), true
	}
}

func (s *System) addChoice(name string, t *ir.Type, owner *ir.Agent, decides []*part) *ir.Var {
	choice := s.Model.AddChoice("", name, t)
	choice.Owner, choice.Pos, s.decides = owner, decides[0].Pos, append(s.decides, decides)
	return choice
}

// Teller returns a function that tells choices by the new values that they lead to.
func (s *System) Teller() story.Teller {
	ev := ir.NewEvaluator(s.Model)
	return func(state ir.Valuation, own, reply []evidence.Choice) story.Play {
		values := make(ir.Valuation, len(s.Model.Choices))
		for _, c := range slices.Concat(own, reply) {
			values[c.Var.Index()] = c.Value
		}
		ev.Enter(state, func(v *ir.Var) ir.Int { return values[v.Index()] })
		isTold := map[*part]bool{}
		tell := func(choices []evidence.Choice) (told story.Changes) {
			for _, c := range choices {
				for _, p := range s.decides[c.Var.Index()] {
					if !isTold[p] {
						told, isTold[p] = append(told, story.Change{Name: p.FullName() + "'", Value: p.Type.Format(ev.Value(p.next))}), true
					}
				}
			}
			return told
		}
		return story.Play{Move: tell(own), Reply: tell(reply)}
	}
}
