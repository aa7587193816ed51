package smv

// This file decides whether a partial operator can go wrong. As in NuSMV, any valuation counts, reachable or not.

import (
	"cmp"
	"strings"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/sat"
	"github.com/modelc/modelc/ir"
)

// A fault is a condition under which an expression has no value. It is nil if bounds rule that out.
// Whenever it holds, so does one of its causes; a fault with none has a position and a message.
type fault struct {
	when    *ir.Expr
	causes  []*fault
	pos     diag.Pos
	message string
}

func (r *Reader) hazard(when *ir.Expr, pos diag.Pos, message string) *fault {
	if when.IsFalse() {
		return nil
	}
	return &fault{when: when, pos: pos, message: message}
}

func (r *Reader) either(f, g *fault) *fault {
	if f == nil || g == nil || f == g {
		return cmp.Or(f, g)
	}
	return &fault{when: r.b.Or(f.when, g.when), causes: []*fault{f, g}}
}

// only excuses f wherever cond is false.
func (r *Reader) only(cond *ir.Expr, f *fault) *fault {
	if f == nil || cond.IsTrue() {
		return f
	}
	if when := r.b.And(cond, f.when); !when.IsFalse() {
		return &fault{when: when, causes: []*fault{f}}
	}
	return nil
}

// conjoin returns x & y. Either operand excuses the other by being false.
func (r *Reader) conjoin(x, y value) value {
	v := scalar(booleanType, r.b.And(x.expr, y.expr))
	if x.fault != nil {
		undecided := y.expr
		if y.fault != nil {
			undecided = r.b.Or(y.expr, y.fault.when)
		}
		v.fault = r.only(undecided, x.fault)
	}
	return r.failing(v, r.only(x.expr, y.fault))
}

func (r *Reader) negate(x value) value {
	return r.failing(scalar(booleanType, r.b.Not(x.expr)), x.fault)
}

type prover struct {
	draft    *ir.Model
	circuits *aig.Blaster
	solver   *sat.Circuit
}

func newProver(draft *ir.Model, meter *limit.Meter) *prover {
	p := &prover{draft: draft, circuits: aig.NewBlaster(meter)}
	p.solver = sat.NewCircuit(sat.New(meter), p.circuits.Graph)
	p.circuits.Enter(func(v *ir.Var) aig.Word {
		p.solver.Add(p.solver.Lit(p.circuits.InType(v)))
		return p.circuits.Inputs(v)
	})
	return p
}

// ruleOut refuses the file if some valuation of the declared types meets a fault.
func (r *Reader) ruleOut(f *fault) {
	p := r.prover
	if f == nil || p.solver.Solve(sat.Query{Assume: []sat.Lit{p.solver.Lit(p.circuits.Condition(f.when))}}) == sat.Unsatisfiable {
		return
	}
	read := ir.Support(f.when)
	for _, v := range read {
		p.circuits.Inputs(v) // the circuit may not have needed it
	}
	bit := p.solver.Model()
	valueOf := func(v *ir.Var) ir.Int {
		return aig.Decode(v, func(i int) bool { return bit(p.circuits.Inputs(v)[i]) })
	}
	state, values := make(ir.Valuation, len(p.draft.Vars)), map[*ir.Var]ir.Int{}
	var shown []string
	for _, v := range read {
		if values[v] = valueOf(v); !v.Type.Values().Has(values[v]) {
			values[v] = v.Type.Zero()
		}
		name := strings.TrimPrefix(v.FullName(), "$")
		if !v.IsChoice() {
			state[v.Index()] = values[v]
		} else if owner := r.byVar[v]; owner != nil {
			name = "next(" + owner.String() + ")"
		}
		shown = append(shown, name+" = "+v.Type.Format(values[v]))
	}
	ev := ir.NewEvaluator(p.draft)
	ev.Enter(state, func(v *ir.Var) ir.Int { return values[v] })
	for f.causes != nil {
		if first := f.causes[0]; len(f.causes) == 1 || ev.Holds(first.when) {
			f = first
		} else {
			f = f.causes[1]
		}
	}
	if len(shown) == 0 {
		diag.Fail(f.pos, "%s", f.message)
	}
	panic(diag.Errorf(f.pos, "%s, as when %s", f.message, diag.List(shown)).
		WithHint("every valuation of the declared types counts, reachable or not; guard it with case"))
}
