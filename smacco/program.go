package smacco

// This file writes the PDL program: the header, the choice of a transaction, then the rules as nested ifs.

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

var facts = []string{"self_transfer", "only_neo", "only_gas"}

// inputs are the parts of a transaction that the rules and properties read. The others are not chosen.
type inputs struct {
	keys    map[int]bool
	times   map[int64]bool // one from each class that the comparisons can tell apart
	outputs bool
}

func (a *account) inputs() *inputs {
	in := &inputs{keys: map[int]bool{}, times: map[int64]bool{}}
	in.addRules(a)
	return in
}

func (in *inputs) addRules(a *account) {
	for _, r := range a.rules {
		r.condition.walk(func(c *condition) {
			in.addKeys(c.keys)
			if in.outputs = in.outputs || c.kind == outputs; c.kind == before || c.kind == after {
				in.addTime(c.number)
			}
		})
	}
}

func (in *inputs) addKeys(keys []int) {
	for _, key := range keys {
		in.keys[key] = true
	}
}

func (in *inputs) addTime(bound int64) {
	for _, t := range []int64{0, bound, bound + 1} {
		if t >= 0 && t <= latestTime {
			in.times[t] = true
		}
	}
}

// A place makes syntax at one position. With a prefix, its names are those after that word and a dot.
type place struct {
	pos    diag.Pos
	prefix string
}

func (p place) symbol(name string) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Name, Pos: p.pos, Name: name}
}

func (p place) name(name string) *syntax.Expr {
	if p.prefix == "" {
		return p.symbol(name)
	}
	return &syntax.Expr{Op: syntax.Field, Pos: p.pos, Name: name, Args: []*syntax.Expr{p.symbol(p.prefix)}}
}

func (p place) number(n int64) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Number, Pos: p.pos, Value: num.Of(n)}
}
func (p place) truth(b bool) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Boolean, Pos: p.pos, Value: num.OfBool(b)}
}
func (p place) sig(key int) *syntax.Expr {
	return p.apply(syntax.Index, p.name("sig"), p.number(int64(key)))
}

func (p place) apply(op syntax.Op, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Op: op, Pos: p.pos, Args: args, Bracket: true}
}

// fold joins operands with a binary operator, or gives the value of none.
func (p place) fold(op syntax.Op, operands []*syntax.Expr, none *syntax.Expr) *syntax.Expr {
	if len(operands) == 0 {
		return none
	}
	joined := operands[0]
	for _, operand := range operands[1:] {
		joined = p.apply(op, joined, operand)
	}
	return joined
}

func (p place) sigs(keys []int) (all []*syntax.Expr) {
	for _, key := range keys {
		all = append(all, p.sig(key))
	}
	return all
}

func (p place) assign(name string, value *syntax.Expr) *syntax.Stmt {
	return p.store(p.name(name), value)
}

func (p place) store(target, value *syntax.Expr) *syntax.Stmt {
	return &syntax.Stmt{Kind: syntax.Assign, Pos: p.pos, Target: target, Value: value}
}

func (p place) stmt(kind syntax.Kind, body ...*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Kind: kind, Pos: p.pos, Body: body}
}

func (p place) test(cond *syntax.Expr) *syntax.Stmt {
	return &syntax.Stmt{Kind: syntax.Test, Pos: p.pos, Value: cond}
}

func (p place) decide(allows bool) *syntax.Stmt {
	return p.assign("Accept", p.symbol(map[bool]string{true: "ALLOW", false: "DENY"}[allows]))
}

func (c *condition) expr() *syntax.Expr {
	p := place{pos: c.pos}
	var parts []*syntax.Expr
	for _, part := range c.parts {
		parts = append(parts, part.expr())
	}
	switch {
	case c.kind == signed && c.number == 1:
		return p.fold(syntax.Or, p.sigs(c.keys), nil)
	case c.kind == signed:
		return p.apply(syntax.Ge, p.fold(syntax.Add, p.sigs(c.keys), nil), p.number(c.number))
	case c.kind == before:
		return p.apply(syntax.Lt, p.name("time"), p.number(c.number))
	case c.kind == after:
		return p.apply(syntax.Gt, p.name("time"), p.number(c.number))
	case c.kind == outputs:
		return p.name(c.name)
	case c.kind == negation:
		return p.apply(syntax.Not, parts[0])
	case c.kind == some:
		return p.fold(syntax.Or, parts, nil)
	}
	return p.fold(syntax.And, parts, p.truth(true))
}

func (a *account) variables(in *inputs) []*syntax.Var {
	p := place{pos: a.pos}
	var vars []*syntax.Var
	declare := func(name string, t *ir.Type, first *syntax.Expr, dims ...syntax.Selector) {
		vars = append(vars, &syntax.Var{Pos: a.pos, Path: append([]syntax.Selector{{Name: name}}, dims...), Type: t, Init: []*syntax.Expr{first}})
	}
	declare("standard", ir.Enum("unset", "smacco"), p.symbol("unset"))
	declare("input_type", ir.Enum("unset", "single", "array"), p.symbol("unset"))
	vars[0].Auxiliary, vars[1].Auxiliary = true, true
	declare("Accept", ir.Enum("NONE", "ALLOW", "DENY"), p.symbol("NONE"))
	declare("rule", ir.Range(num.Span(-1, max(len(a.rules)-1, 0))), p.number(-1))
	if len(in.times) > 0 {
		declare("time", ir.Word(32, false), p.number(0))
	}
	for i := 0; in.outputs && i < len(facts); i++ {
		declare(facts[i], ir.Bool(), p.truth(false))
	}
	if len(in.keys) > 0 {
		declare("sig", ir.Bool(), p.truth(false), syntax.Selector{Size: len(a.keys)})
	}
	return vars
}

func (a *account) chooseTransaction(in *inputs) (steps []*syntax.Stmt) {
	p := place{pos: a.pos}
	anything, signer, moment := &syntax.Expr{Op: syntax.Any, Pos: a.pos}, p.stmt(syntax.Choice, p.stmt(syntax.Skip)), p.stmt(syntax.Choice)
	for _, key := range slices.Sorted(maps.Keys(in.keys)) {
		steps, signer.Body = append(steps, p.store(p.sig(key), anything)), append(signer.Body, p.store(p.sig(key), p.truth(true)))
	}
	if a.single && len(in.keys) > 0 {
		steps = []*syntax.Stmt{signer}
	}
	for _, t := range slices.Sorted(maps.Keys(in.times)) {
		moment.Body = append(moment.Body, p.assign("time", p.number(t)))
	}
	if len(in.times) > 0 {
		steps = append(steps, moment)
	}
	if in.outputs {
		// Only a transaction with no outputs is in both assets, and then every output goes back to the account.
		noOutputs := p.apply(syntax.And, p.name("only_neo"), p.name("only_gas"))
		steps = append(steps, p.assign("only_neo", anything), p.assign("only_gas", anything),
			p.stmt(syntax.Choice, p.assign("self_transfer", noOutputs), p.assign("self_transfer", p.truth(true))))
	}
	return steps
}

func (a *account) program(in *inputs) *syntax.Program {
	const deepest = 100 // beyond this many rules, nested ifs could not be read back
	p, inputType := place{pos: a.pos}, map[bool]string{true: "single", false: "array"}[a.single]
	backwards := []*syntax.Stmt{p.decide(a.allows)}
	for i, r := range slices.Backward(a.rules) {
		p, cond := place{pos: r.pos}, r.condition.expr()
		then := p.stmt(syntax.Sequence, p.test(cond), p.assign("rule", p.number(int64(i))), p.decide(r.allows))
		otherwise := p.stmt(syntax.Sequence, p.test(p.apply(syntax.Not, cond)))
		if len(a.rules) <= deepest {
			otherwise.Body, backwards = append(otherwise.Body, backwards...), nil
		} else {
			then.Body = append(then.Body, p.stmt(syntax.Return))
		}
		backwards = append(backwards, p.stmt(syntax.Choice, then, otherwise))
	}
	slices.Reverse(backwards)
	header := []*syntax.Stmt{p.assign("standard", p.symbol("smacco")), p.assign("input_type", p.symbol(inputType))}
	return &syntax.Program{Pos: a.pos, End: a.pos, Name: "main", Body: p.stmt(syntax.Sequence, slices.Concat(header, a.chooseTransaction(in), backwards)...)}
}
