package minic

// A pointer is never reassigned, so it has a finite set of targets. A pointer parameter becomes a
// selector, which numbers the targets that its callers pass, and one parameter for each index that varies.

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
	"github.com/modelc/modelc/minic/internal/cc"
)

// A pointer is the place that it points to.
type pointer = place

// pointee lowers an expression of pointer or array type to the place that it points to.
func (f *function) pointee(e *cc.Expr) pointer {
	switch {
	case e.Type.Kind == cc.Array:
		return f.part(f.place(e), []int{0})
	case e.Op == cc.Address:
		return f.place(e.Args[0])
	}
	p, bound := f.pointers[e.Object]
	if !bound {
		diag.Fail(e.Pos, "the pointer %s is used before it is bound", e.Object.Name)
	}
	return p
}

// counter declares a variable for the values 0..size-1, and returns the operand that reads it.
func (f *function) counter(stem string, size int, list *[]*syntax.Var) operand {
	name, values := f.fresh(stem), num.Span(0, size-1)
	*list = append(*list, &syntax.Var{Pos: f.pos, Path: []syntax.Selector{{Name: name}}, Type: ir.Range(values), Auxiliary: true})
	return operand{expr: &syntax.Expr{Op: syntax.Name, Pos: f.pos, Name: name}, typ: cc.Int, bounds: values, size: 1}
}

// ifSelected returns e where t is the target that is selected, and otherwise the fallback.
func (f *function) ifSelected(t target, e, fallback *syntax.Expr) *syntax.Expr {
	if t.when == nil {
		return e
	}
	return f.builtin("ite", t.when, e, fallback)
}

// bindLocal keeps the indices of a local pointer as they are at its declaration.
func (f *function) bindLocal(o *cc.Object) {
	if len(o.Init.Items) == 0 {
		diag.Fail(o.Pos, "a pointer must be bound to &place, an array or another pointer")
	}
	p := f.pointee(o.Init.Items[0].Value)
	f.checkIndices(p)
	p.targets = slices.Clone(p.targets)
	for i, t := range p.targets {
		p.targets[i].path = slices.Clone(t.path)
		for j, a := range t.path {
			if a.field == "" && !a.index.isConstant() {
				kept := f.counter(o.Name+"_index", a.length, &f.program.Locals)
				f.emit(&syntax.Stmt{Kind: syntax.Assign, Target: kept.expr, Value: f.ifSelected(t, a.index.expr, f.number(0))})
				p.targets[i].path[j].index = kept
			}
		}
	}
	f.pointers[o] = p
}

// A shape is a target without its indices.
type shape struct {
	variable *variable
	fields   string
}

func shapeOf(t target) shape {
	var fields strings.Builder
	for _, a := range t.path {
		fields.WriteString(a.field + ".")
	}
	return shape{t.variable, fields.String()}
}

// declarePointer adds the PDL parameters for the i-th C parameter, and their arguments at every call.
func (f *function) declarePointer(param *cc.Object, i int) {
	p := place{typ: param.Type.Elem}
	numbers := map[shape]int{}
	var varying [][]bool // by target and depth: the callers do not all pass one constant
	for _, site := range f.callers {
		for _, t := range site.args[i].pointer.targets {
			n, known := numbers[shapeOf(t)]
			if !known {
				n, numbers[shapeOf(t)] = len(p.targets), len(p.targets)
				p.targets = append(p.targets, target{variable: t.variable, path: slices.Clone(t.path)})
				varying = append(varying, make([]bool, len(t.path)))
			}
			for depth, a := range t.path {
				differs := a.field == "" && (!a.index.isConstant() || !a.index.expr.Equal(p.targets[n].path[depth].index.expr))
				varying[n][depth] = varying[n][depth] || differs
			}
		}
	}
	if len(p.targets) == 0 { // nobody calls the function
		f.pointers[param] = f.whole(f.auxiliary(param.Name+"_nowhere", p.typ, param.Pos))
		return
	}
	pass := func(argument func(target) *syntax.Expr) {
		for _, site := range f.callers {
			var e *syntax.Expr
			for _, t := range slices.Backward(site.args[i].pointer.targets) {
				if e == nil {
					e = argument(t)
				} else {
					e = f.ifSelected(t, argument(t), e)
				}
			}
			site.stmt.Args = append(site.stmt.Args, e)
		}
	}
	if len(p.targets) > 1 {
		selector := f.counter(param.Name+"_target", len(p.targets), &f.program.Params)
		pass(func(t target) *syntax.Expr { return f.number(numbers[shapeOf(t)]) })
		for n := range p.targets {
			p.targets[n].when = f.apply(syntax.Eq, selector.expr, f.number(n))
		}
	}
	for depth := range len(slices.MaxFunc(varying, func(a, b []bool) int { return len(a) - len(b) })) {
		varies := func(n int) bool { return depth < len(varying[n]) && varying[n][depth] }
		if !f.shareIndex(param.Name, p.targets, depth, varies) {
			continue
		}
		pass(func(t target) *syntax.Expr {
			if varies(numbers[shapeOf(t)]) {
				return t.path[depth].index.expr
			}
			return f.number(0)
		})
	}
	f.pointers[param] = p
}

// shareIndex declares one parameter for the indices that vary at a depth, and reports whether there are any.
func (f *function) shareIndex(name string, targets []target, depth int, varies func(int) bool) bool {
	longest := 0
	for n, t := range targets {
		if varies(n) {
			longest = max(longest, t.path[depth].length)
		}
	}
	if longest == 0 {
		return false
	}
	index := f.counter(name+"_index", longest, &f.program.Params)
	for n, t := range targets {
		if varies(n) {
			t.path[depth].index = index
			t.path[depth].index.bounds = num.Span(0, t.path[depth].length-1)
		}
	}
	return true
}
