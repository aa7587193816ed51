package smv

// This file compiles expressions.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type evaluation struct {
	context
	entered []*entity // the definitions that are being worked out, outermost first
	depth   int
	spent   int
	at      diag.Pos // the operator or assignment in hand
}

// A context is where an expression stands, and what it has been seen to do.
type context struct {
	scope      *entity
	underNext  bool
	allowsPast bool
	unrolled   int // steps of bounded operators
	footprint
	peculiar peculiarity
}

// A footprint is taken from the text, so folding constants does not change what is legal.
type footprint struct {
	input  *entity // one that is read
	next   *expr   // a use of next
	isStep bool    // it reads an input or a next value that the state does not settle
	height int     // of the tree, with defines written out
}

func (f footprint) join(g footprint) footprint {
	return footprint{cmp.Or(f.input, g.input), cmp.Or(f.next, g.next), f.isStep || g.isStep, max(f.height, g.height)}
}

// spend counts operators that are about to be made.
func (r *Reader) spend(nodes int, pos diag.Pos) {
	r.meter.Tick()
	if r.spent += nodes; r.spent > maxNodes {
		diag.Fail(pos, "written out, the model has more than %d operators by here", maxNodes)
	}
}

func (r *Reader) eval(e *expr) value {
	r.spend(1, e.pos)
	outer, at := r.height, r.at
	r.height, r.depth, r.at = 0, r.depth+1, e.pos
	requireShallow(r.depth, e.pos)
	v := r.compute(e)
	r.height, r.depth, r.at = max(outer, r.height+max(len(e.args)/2, 1)), r.depth-1, at
	requireShallow(r.height, e.pos)
	return v
}

func requireShallow(depth int, pos diag.Pos) {
	if depth > diag.MaxChain {
		diag.Fail(pos, "with its defines written out, this expression has a chain of more than %d operators", diag.MaxChain)
	}
}

func (r *Reader) condition(e *expr) value { return r.require(r.eval(e), booleanType, e) }

func (r *Reader) constant(e *expr) ir.Int {
	v := r.require(r.eval(e), integerType, e)
	if r.number(v).Op() != ir.OpConst {
		diag.Fail(e.pos, "expected a constant, found a value that depends on variables")
	}
	r.ruleOut(v.fault)
	return r.number(v).Value()
}

// literal reads an integer that is written as one.
func (r *Reader) literal(e *expr) ir.Int {
	if e.op != opNumber && (e.op != opNegate || e.args[0].op != opNumber) {
		diag.Fail(e.pos, "expected an integer, written with digits")
	}
	return r.constant(e)
}

func integerSpelt(text string) (ir.Int, bool) {
	digits, isNegative := strings.CutPrefix(text, "-")
	if digits == "" || len(digits) > ir.MaxBits/4 || strings.Trim(digits, "0123456789") != "" {
		return ir.Int{}, false
	}
	n, _ := num.Parse(digits, 10)
	if isNegative {
		n = n.Neg()
	}
	return n, true
}

func (r *Reader) compute(e *expr) value {
	switch e.op {
	case "TRUE", "FALSE":
		return scalar(booleanType, r.b.Bool(e.op == "TRUE"))
	case opNumber:
		return r.numeral(e)
	case opName, opField, opIndex, "self":
		named, v := r.resolve(e)
		if named != nil {
			return r.read(named, e.pos)
		}
		return v
	case opApply:
		diag.Fail(e.pos, "the function %s is not supported", e.text)
	case "next":
		return r.nextValue(e)
	case opCase:
		return r.firstTrueArm(e)
	case opSet, "..":
		return r.set(e)
	case opArray:
		return r.arrayOf(e)
	case "count":
		return r.count(e)
	case opBits, "extend", "resize", "uwconst", "swconst":
		return r.resized(e)
	}
	if temporalOperators[e.op] != 0 {
		return r.remembered(e)
	}
	x := r.eval(e.args[0])
	if len(e.args) == 1 {
		return r.unary(e, x)
	}
	return r.binary(e, x, r.eval(e.args[1]))
}

func (r *Reader) nextValue(e *expr) value {
	if r.underNext {
		diag.Fail(e.pos, "next cannot stand under next")
	}
	outer := r.context
	r.context = context{scope: r.scope, underNext: true}
	v := r.eval(e.args[0])
	if r.input != nil {
		diag.Fail(e.pos, "the input %s has no next value", r.input)
	}
	outer.footprint, outer.peculiar = outer.join(footprint{next: e, isStep: r.isStep, height: r.height}), cmp.Or(outer.peculiar, r.peculiar)
	r.context = outer
	return v
}

func (r *Reader) firstTrueArm(e *expr) value {
	var conditions, results []value
	for arm := range slices.Chunk(e.args, 2) {
		conditions, results = append(conditions, r.condition(arm[0])), append(results, r.eval(arm[1]))
	}
	v := results[len(results)-1]
	v.fault = r.hazard(r.b.Bool(true), e.pos, "it can be that no arm of this case is true")
	for i, cond := range slices.Backward(conditions) {
		v = r.failing(r.choose(cond.expr, results[i], v, e.args[min(2*i+3, len(e.args)-1)].pos), cond.fault)
	}
	return v
}

func (r *Reader) set(e *expr) value {
	if e.op == ".." {
		span := r.interval(e.args)
		if span.IsPoint() {
			return scalar(integerType, r.b.Const(nil, span.Lo))
		}
		return value{typ: typ{kind: integerKind, isSet: true}, term: &term{span: &span, options: 2}}
	}
	all := r.eval(e.args[0])
	if len(e.args) == 1 {
		return all
	}
	members := []*term{all.term}
	for _, arg := range e.args[1:] {
		member := r.eval(arg)
		if all.kind >= wordKind || member.kind >= wordKind {
			panic(diag.Errorf(e.pos, "a set cannot hold words or arrays").WithHint("choose among them with case and an IVAR"))
		}
		all.typ, all.fault, members = join(all, member, arg.pos), r.either(all.fault, member.fault), append(members, member.term)
	}
	all.isSet, all.term = true, union(members)
	return all
}

func (r *Reader) arrayOf(e *expr) value {
	v := value{typ: arrayType, array: &array{}}
	for _, arg := range e.args {
		v.cells = append(v.cells, r.eval(arg))
		join(v.cells[0], v.cells[len(v.cells)-1], arg.pos)
	}
	return v
}

func (r *Reader) count(e *expr) value {
	total := scalar(integerType, r.b.Int(0))
	for _, arg := range e.args {
		one := r.condition(arg)
		total = r.failing(scalar(integerType, r.b.Binary(ir.OpAdd, total.expr, r.bit(one.expr))), total.fault, one.fault)
	}
	return total
}

func (r *Reader) bit(cond *ir.Expr) *ir.Expr { return r.b.Ite(cond, r.b.Int(1), r.b.Int(0)) }
