package minic

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
)

// A callSite is a call whose PDL arguments are filled in once the callee's parameters are known.
type callSite struct {
	stmt *syntax.Stmt
	args []argument
}

// An argument is a pointer, or the cells of a value.
type argument struct {
	cells   []operand
	pointer pointer
}

// declareParameters gives the function its PDL parameters, and each call its arguments.
func (f *function) declareParameters() {
	isEntry := !f.c.Static && !f.topNames["main"]
	for i, param := range f.c.Params {
		switch {
		case param.Type.Kind == cc.Pointer && isEntry:
			panic(diag.Errorf(param.Pos, "%s is an entry of the contract, so it cannot have a pointer parameter", f.c.Name).
				WithHint("make it static if only the contract calls it"))
		case param.Dropped():
		case param.Type.Kind == cc.Pointer && f.c.Name == "main":
			diag.Fail(param.Pos, "main cannot use a pointer parameter")
		case param.Type.Kind == cc.Pointer:
			f.declarePointer(param, i)
		case f.c.Name == "main":
			// As inputs of the first steps they leave one initial state, so that <main> ranges over them.
			f.program.Locals = append(f.program.Locals, f.variables[param].declarations(param.Pos, nil)...)
			f.forget(f.whole(f.variables[param]))
		default:
			f.program.Params = append(f.program.Params, f.variables[param].declarations(param.Pos, nil)...)
			for _, site := range f.callers {
				for _, cell := range site.args[i].cells {
					site.stmt.Args = append(site.stmt.Args, cell.expr)
				}
			}
		}
	}
}

// lastWithEffects returns the index of the last expression that has side effects, or -1.
func lastWithEffects(args []*cc.Expr) int {
	for i, arg := range slices.Backward(args) {
		if arg.Effects {
			return i
		}
	}
	return -1
}

// call lowers a call whose scalar result goes to a PDL place, or with nil, nowhere.
func (f *function) call(e *cc.Expr, result *syntax.Expr) {
	site := &callSite{args: make([]argument, len(e.Args))}
	lastEffect := lastWithEffects(e.Args)
	for i, arg := range e.Args {
		switch a := &site.args[i]; {
		case e.Function.Params[i].Dropped():
			f.effects(arg)
		case arg.Type.Kind == cc.Integer:
			a.cells = []operand{f.value(arg)}
		case arg.Type.Kind == cc.Struct:
			p := f.place(arg)
			for _, path := range cellsOf(arg.Type) {
				a.cells = append(a.cells, f.load(f.part(p, path)))
			}
		case i < lastEffect:
			a.pointer = f.pin(f.pointee(arg))
		default:
			a.pointer = f.pointee(arg)
			f.checkIndices(a.pointer)
		}
		for j, cell := range site.args[i].cells {
			if i < lastEffect {
				site.args[i].cells[j] = f.freeze(cell)
			}
		}
	}
	callee := f.functions[e.Function]
	site.stmt = f.emit(&syntax.Stmt{Kind: syntax.Call, Name: callee.c.Name, Target: result})
	callee.callers = append(callee.callers, site)
}

var checkKinds = map[cc.Builtin]syntax.Kind{cc.Assert: syntax.Assert, cc.Assume: syntax.Test, cc.Require: syntax.Require}

// intrinsic lowers a built-in for its effect.
func (f *function) intrinsic(e *cc.Expr) {
	args := e.Args
	kind, checks := checkKinds[e.Builtin]
	var cond operand
	if checks {
		if cond, args = f.condition(args[0]), args[1:]; lastWithEffects(args) >= 0 {
			cond = f.freeze(cond)
		}
	}
	for _, arg := range args {
		f.effects(arg)
	}
	switch {
	case checks:
		f.emit(&syntax.Stmt{Kind: kind, Value: cond.expr})
	case e.Builtin == cc.Fail:
		f.assert(f.constant(num.Int{}, cc.Bool).expr, e.Operator+"() is reached")
	case e.Builtin == cc.Abort:
		f.emit(&syntax.Stmt{Kind: syntax.Abort})
	case e.Builtin == cc.ExternalCall:
		f.externalCalls = append(f.externalCalls, f.emit(&syntax.Stmt{Kind: syntax.Call}))
	case e.Builtin == cc.Exit:
		f.emit(&syntax.Stmt{Kind: syntax.Exit})
	}
}
