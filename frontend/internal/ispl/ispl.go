// Package ispl reads MCMAS's interpreted systems, which docs/reading-ispl.md describes.
// An agent's action is its choice, and the pick among its enabled evolution lines is nature's.
package ispl

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/frontend/internal/guarded"
	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// The most variables that a file may declare, and the most nodes that reading it may make.
const (
	maxVariables = 1_000_000
	maxNodes     = 10_000_000
)

// A System is a file up to its formulas, as a model that has no properties yet.
type System struct {
	Model    *ir.Model
	Warnings []string

	b      *ir.Builder
	maker  logic.Maker
	prover *guarded.Prover
	meter  *limit.Meter
	parser *parser
	nodes  int

	agents       map[string]*agent
	enumerations map[*ir.Type]map[string]ir.Int
	shapes       map[string]*ir.Type // enumerations, by their sorted values
	atoms        map[string]*ir.Expr
	groups       map[string][]*agent

	hazards []*hazard
	// The sink stands for the rest of a path that has died, and stuck for a state in which an agent has no action.
	// They are false if there are no such paths or states.
	sink, stuck *ir.Expr
}

// Read stops before the formulas, which Properties reads. Both panic with a *diag.Error, for limit.Catch.
func Read(source *diag.File, meter *limit.Meter) *System {
	m := ir.New(diag.Stem(source.Name))
	b := m.Builder()
	s := &System{
		Model: m, b: b, maker: logic.Maker{Builder: b}, prover: guarded.NewProver(b, meter), meter: meter,
		parser: &parser{Scanner: scan.New(source, source.Text, lexicon, meter)},
		agents: map[string]*agent{}, enumerations: map[*ir.Type]map[string]ir.Int{}, shapes: map[string]*ir.Type{},
		atoms: map[string]*ir.Expr{}, groups: map[string][]*agent{},
	}
	file := s.parser.file()
	var agents []*agent
	for _, text := range file.agents {
		agents = append(agents, s.declare(text))
	}
	for _, a := range agents {
		s.protocol(a)
	}
	for _, a := range agents {
		s.evolution(a, file.isSingle)
	}
	for _, atom := range file.atoms {
		s.evaluate(atom)
	}
	guarded.Restrict(m, compiler{System: s, isInitial: true}.condition(file.initial))
	for _, g := range file.groups {
		s.declareGroup(g)
	}
	m.Fairness = s.fairness()
	s.parser.Expect("Formulae")
	if s.closeDeadEnds(); s.parser.IsEmitted() {
		guarded.MarkCounters(m)
	}
	return s
}

// spend counts nodes that are about to be made, beside the expressions. Of those, one that the text repeats counts once.
func (s *System) spend(nodes int, pos diag.Pos) {
	s.meter.Tick()
	if s.nodes += nodes; s.nodes+s.b.Count() > maxNodes {
		diag.Fail(pos, "written out, the model has more than %d operators by here", maxNodes)
	}
}

func (s *System) warn(pos diag.Pos, format string, args ...any) {
	s.Warnings = append(s.Warnings, pos.String()+": "+fmt.Sprintf(format, args...))
}

// Teller returns a function that names the actions, forced ones too. Which evolution lines ran shows in the variables that change.
func (s *System) Teller() story.Teller {
	ev := ir.NewEvaluator(s.Model)
	actions := func(choices []evidence.Choice) story.Changes {
		return story.Choices(slices.DeleteFunc(slices.Clone(choices), func(c evidence.Choice) bool { return c.Var.Owner == nil }))
	}
	return func(state ir.Valuation, own, reply []evidence.Choice) story.Play {
		play := story.Play{Move: actions(own), Reply: actions(reply)}
		// Only a step of a trace has everyone's choices in its move. A strategy has no need of forced actions.
		if len(own) < len(s.Model.Choices) {
			return play
		}
		ev.Enter(state, nil)
		for _, player := range s.Model.Agents {
			if a := s.agents[player.Name]; a.choice == nil && len(a.takes) > 1 {
				if i := slices.IndexFunc(a.takes, ev.Holds); i >= 0 {
					play.Move = append(play.Move, story.Change{Name: player.Name + ".Action", Value: a.moves.Symbols()[i]})
				}
			}
		}
		return play
	}
}
