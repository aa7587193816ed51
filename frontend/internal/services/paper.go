package services

// This file builds the turn-based game of "Composition of stateful deterministic services in Alternating-time Temporal Logic".
// The formula is repaired in two places. As printed, Invalid also excuses a broken alternation, so the scheduler
// can leave the last request before a dead end unserved; and Init excuses a service that does not start final.

import (
	"regexp"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

const paperFormula = "G ((Init -> FinalOk) & (Init | (TargetMoved -> !LastTargetMoved) & (!TargetMoved -> LastTargetMoved) & " +
	"(Invalid | TargetMoved | Replayed & FinalOk & !Error)))"

var definedName = regexp.MustCompile(`[A-Z][a-z]\w+`)

// A player is a system, with the variables that it has in this game.
type player struct {
	agent               *ir.Agent
	final, last, failed *ir.Expr
}

// Paper returns the game, whose one property holds just if a composition exists. It refuses what the game cannot say.
func (p *Problem) Paper(name string) *ir.Model {
	p.requireDeterministicServices()
	g, systems := p.newGame(name), p.systems()
	b, nobody := g.b, len(systems)
	who := andOneMore(namesOf(systems), "nobody")
	now, before := g.declare("", p.own("sch"), who, nobody), g.declare("", p.own("lastsch"), who, nobody)
	picks := g.addAgent(p.own("scheduler"), "picks", ir.Enum(namesOf(systems)...))
	now.Next, before.Next = g.sameIndex(picks, who), now.Expr()

	actions := enumOf(p.actions.list, "any")
	lastActions := andOneMore(actions.Symbols(), "none")
	target := g.addPlayer(p.target, g.is(picks, 0), actions, lastActions)
	team, members := []*ir.Agent{picks.Owner}, []string{picks.Owner.Name}
	replayed, failed, allFinal := b.Bool(true), b.Bool(false), b.Bool(true)
	for i, s := range p.services {
		service := g.addPlayer(s, g.is(picks, i+1), actions, lastActions)
		team, members = append(team, service.agent), append(members, syntax.Quote(s.name))
		replayed = b.And(replayed, b.Or(b.Not(g.is(now, i+1)), b.Eq(service.last, target.last)))
		failed, allFinal = b.Or(failed, service.failed), b.And(allFinal, service.final)
	}

	start, moved, movedBefore := g.define("Init", g.is(now, nobody)), g.define("TargetMoved", g.is(now, 0)), g.define("LastTargetMoved", g.is(before, 0))
	invalid, finalOk := g.define("Invalid", target.failed), g.define("FinalOk", b.Or(b.Not(target.final), allFinal))
	alternates := and(implies(moved, not(movedBefore)), implies(not(moved), movedBefore))
	served := or(or(invalid, moved), and(and(g.define("Replayed", replayed), finalOk), not(g.define("Error", failed))))
	g.claim("<<"+strings.Join(members, ", ")+">> "+definedName.ReplaceAllStringFunc(paperFormula, p.own), team, and(implies(start, finalOk), or(start, and(alternates, served))))
	return g.Model
}

func (p *Problem) requireDeterministicServices() {
	const hint = "use --encoding lean"
	if len(p.services) == 0 {
		panic(diag.Errorf(p.target.pos, "the paper's encoding needs at least one service").WithHint(hint))
	}
	for _, s := range p.services {
		if s.forks != nil {
			panic(s.forks.Errorf("this is a second outcome, but in the paper's encoding %q would choose its own", s.name).WithHint(hint))
		}
	}
}

// addPlayer adds a system that picks any action. When it is scheduled it takes that transition, or fails for good.
func (g game) addPlayer(s *system, scheduled *ir.Expr, actions, lastActions *ir.Type) player {
	b, failure := g.b, len(s.states.list)
	state := g.declare(s.name, "state", andOneMore(s.states.list, "error"), 0)
	final := g.Model.AddVar(s.name, "final", ir.Bool())
	last := g.declare(s.name, "action", lastActions, len(actions.Symbols()))
	does := g.addAgent(s.name, "does", actions)
	state.Pos, final.Init = s.pos, b.Bool(s.final[0])
	state.Next = b.Ite(scheduled, g.onMove(s, state, does, func(to []int) *ir.Expr { return g.constant(state.Type, to[0]) }, g.constant(state.Type, failure)), state.Expr())
	final.Next = b.Ite(scheduled, g.onMove(s, state, does, func(to []int) *ir.Expr { return b.Bool(s.final[to[0]]) }, b.Bool(false)), final.Expr())
	last.Next = b.Ite(scheduled, g.sameIndex(does, lastActions), last.Expr())
	return player{does.Owner, final.Expr(), last.Expr(), g.is(state, failure)}
}
