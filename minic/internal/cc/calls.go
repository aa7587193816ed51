package cc

import (
	"maps"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/minic/internal/cpp"
)

type builtinSignature struct {
	builtin     Builtin
	result      *Type
	least, most int // arguments
}

const manyArgs = 1 << 30

var builtins = map[string]builtinSignature{
	"reach_error": {Fail, VoidType, 0, manyArgs}, "__VERIFIER_error": {Fail, VoidType, 0, manyArgs}, "__assert_fail": {Fail, VoidType, 0, manyArgs},
	"assert": {Assert, VoidType, 1, 1}, "__VERIFIER_assert": {Assert, VoidType, 1, 1},
	"assume": {Assume, VoidType, 1, 1}, "__VERIFIER_assume": {Assume, VoidType, 1, 1},
	"abort": {Abort, VoidType, 0, 0}, "revert": {Abort, VoidType, 0, 1}, "require": {Require, VoidType, 1, 2},
	"external_call": {ExternalCall, VoidType, 0, 0},
	"exit":          {Exit, VoidType, 1, 1},
	"printf":        {Print, Int, 1, manyArgs}, "puts": {Print, Int, 1, 1}, "putchar": {Print, Int, 1, 1},

	"__VERIFIER_nondet_bool": {Nondet, Bool, 0, 0}, "__VERIFIER_nondet_char": {Nondet, char, 0, 0},
	"__VERIFIER_nondet_uchar": {Nondet, uchar, 0, 0}, "__VERIFIER_nondet_short": {Nondet, short, 0, 0},
	"__VERIFIER_nondet_ushort": {Nondet, ushort, 0, 0}, "__VERIFIER_nondet_int": {Nondet, Int, 0, 0},
	"__VERIFIER_nondet_uint": {Nondet, unsigned, 0, 0}, "__VERIFIER_nondet_unsigned": {Nondet, unsigned, 0, 0},
	"__VERIFIER_nondet_long": {Nondet, Int, 0, 0}, "__VERIFIER_nondet_ulong": {Nondet, unsigned, 0, 0},
	"__VERIFIER_nondet_longlong": {Nondet, LongLong, 0, 0}, "__VERIFIER_nondet_ulonglong": {Nondet, ulongLong, 0, 0},
}

var heapFunctions = map[string]bool{"malloc": true, "calloc": true, "realloc": true, "free": true, "alloca": true}

// call reads the arguments of a function, which s names unless it was never declared.
func (p *parser) call(name *cpp.Token, s *symbol) *Expr {
	p.enter()
	defer p.leave()
	defined := s != nil && s.function.defined
	signature, isBuiltin := builtins[name.Text]
	if !defined && !isBuiltin && (p.unevaluated == 0 || s == nil) {
		panic(p.noBody(name))
	}
	var args []*Expr
	p.expect("(")
	for more := !p.is(")"); more; more = p.accept(",") {
		args = append(args, p.assignment())
	}
	p.expect(")")
	if p.function == nil && p.unevaluated == 0 {
		diag.Fail(name.Pos, "a call is not a constant")
	}
	switch {
	case defined:
		return p.callFunction(name.Pos, s.function, args)
	case !isBuiltin:
		return &Expr{Op: Call, Pos: name.Pos, Type: s.function.Result, Function: s.function}
	}
	e := p.callBuiltin(name, signature, args)
	if signature.builtin == Nondet && s != nil && s.function.Result.Kind == Integer {
		return cast(e, s.function.Result)
	}
	return e
}

func (p *parser) noBody(name *cpp.Token) *diag.Error {
	switch {
	case heapFunctions[name.Text]:
		return diag.Errorf(name.Pos, "%s uses the heap, which is not supported", name.Text)
	case name.Text == "__VERIFIER_nondet_float" || name.Text == "__VERIFIER_nondet_double":
		return diag.Errorf(name.Pos, noFloats)
	}
	err := diag.Errorf(name.Pos, "the function %s has no body", name.Text).
		WithHint("define it, or use __VERIFIER_nondet_int() for an unknown value")
	return err.Suggest(name.Text, maps.Keys(builtins)).Suggest(name.Text, maps.Keys(p.fileScope.symbols))
}

func (p *parser) callFunction(pos diag.Pos, f *Function, args []*Expr) *Expr {
	if len(args) != len(f.Params) {
		diag.Fail(pos, "%s takes %d argument(s), not %d", f.Name, len(f.Params), len(args))
	}
	for i, param := range f.Params {
		// Whether a parameter is used, and so whether a pointer matters, is known only after all bodies.
		if param.Type.memberRefusal(param.Pos) == nil {
			args[i] = p.convertForStore(args[i], param.Type)
		} else {
			p.discarded(args[i])
		}
	}
	e := &Expr{Op: Call, Pos: pos, Type: f.Result, Function: f, Args: args, Effects: true}
	if p.unevaluated == 0 {
		p.function.Calls = append(p.function.Calls, e)
	}
	return e
}

// checkPointerArguments runs once every body has been read.
func (p *parser) checkPointerArguments() {
	for _, f := range p.file.Functions {
		for _, call := range f.Calls {
			for i, param := range call.Function.Params {
				if param.Type.Kind == Pointer && !param.Dropped() {
					p.convertForStore(call.Args[i], param.Type)
				}
			}
		}
	}
}

func (p *parser) callBuiltin(name *cpp.Token, signature builtinSignature, args []*Expr) *Expr {
	if len(args) < signature.least || len(args) > signature.most {
		diag.Fail(name.Pos, "%s cannot take %d argument(s)", name.Text, len(args))
	}
	b := signature.builtin
	for i, arg := range args {
		if arg.Op != Text || i == 0 && (b == Assert || b == Assume || b == Require) {
			p.integer(arg)
		}
	}
	if b == Exit && p.unevaluated == 0 {
		p.function.Exits = true
	}
	return &Expr{Op: Intrinsic, Builtin: b, Operator: name.Text, Pos: name.Pos, Type: signature.result, Args: args, Effects: true}
}
