package minic

// This file gives external_call() its meaning. There is no recursion, so each depth of re-entry has its own
// copy of the functions, and an adversary that calls the copies of the entries in any sequence.
//
// A reverted inner call changes nothing, and the adversary could as well not have made it.
// So in a copy a revert is a failed assumption, and nothing has to be saved and undone.

import (
	"maps"
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

const maxReentry = 16

// A level is one depth of re-entry.
type level struct {
	*unit
	depth     int
	adversary string            // that external_call() hands control to here; "" past the last depth
	copies    map[string]string // the names of the functions at this depth
	exiting   string            // a flag that is set while exit() unwinds a re-entrant call
	statics   map[string]bool   // f.x, which all depths share
	programs  map[string]*function
}

func (u *unit) freshTopName(stem string) string {
	for u.topNames[stem] || u.source.Names[stem] {
		stem += "_"
	}
	u.topNames[stem] = true
	return stem
}

// expandReentry replaces the calls in u.externalCalls.
func (u *unit) expandReentry(depths int) {
	if u.topNames["main"] {
		panic(diag.Errorf(u.externalCalls[0].Pos, "external_call() needs a contract to re-enter, but a file with main is a program"))
	}
	if u.file.Reentry = &depths; u.statements*(depths+1) > maxStatements {
		diag.Fail(u.externalCalls[0].Pos, "with --reentry %d, the file expands to more than %d statements", depths, maxStatements)
	}
	l := &level{unit: u, statics: map[string]bool{}, programs: map[string]*function{}}
	for _, v := range u.file.Vars {
		if len(v.Path) > 1 {
			l.statics[v.Path[0].Name+"."+v.Path[1].Name] = true
		}
	}
	for _, f := range u.functions {
		l.programs[f.c.Name] = f
	}
	originals := slices.Clone(u.file.Programs)
	var deeper []*syntax.Program
	for l.depth = depths; l.depth > 0; l.depth-- {
		deeper = append(l.build(originals), deeper...)
	}
	for _, call := range u.externalCalls {
		*call = *l.externalCall(call.Pos)
	}
	u.file.Programs = append(originals, deeper...)
}

func (l *level) externalCall(pos diag.Pos) *syntax.Stmt {
	if l.adversary == "" {
		return &syntax.Stmt{Kind: syntax.Skip, Pos: pos}
	}
	return &syntax.Stmt{Kind: syntax.Call, Pos: pos, Name: l.adversary}
}

// build returns the adversary and the copies of this depth, and makes that adversary the one to call from the depth above.
func (l *level) build(originals []*syntax.Program) []*syntax.Program {
	suffix, pos := "_"+strconv.Itoa(l.depth), l.externalCalls[0].Pos
	l.copies, l.exiting = map[string]string{}, ""
	for _, p := range originals {
		l.copies[p.Name] = l.freshTopName(p.Name + suffix)
	}
	adversary := &syntax.Program{Pos: pos, End: pos, Name: l.freshTopName("adversary" + suffix), Static: true, IsAdversary: true}
	if slices.ContainsFunc(slices.Collect(maps.Values(l.programs)), func(f *function) bool { return f.mayExit }) {
		l.exiting = adversary.Name
		adversary.Locals = []*syntax.Var{{Pos: pos, Path: []syntax.Selector{{Name: "exiting"}}, Type: ir.Bool(), Auxiliary: true}}
	}
	programs, anyEntry := []*syntax.Program{adversary}, &syntax.Stmt{Kind: syntax.Choice, Pos: pos}
	for _, p := range originals {
		if programs = append(programs, l.copyProgram(p)); !p.Static {
			anyEntry.Body = append(anyEntry.Body, &syntax.Stmt{Kind: syntax.Call, Pos: pos, Name: l.copies[p.Name], AnyArgs: true})
		}
	}
	if adversary.Body = (&syntax.Stmt{Kind: syntax.Skip, Pos: pos}); len(anyEntry.Body) > 0 {
		if l.exiting != "" {
			anyEntry = sequenceAt(pos, anyEntry, l.setExiting(false, pos))
		}
		adversary.Body = &syntax.Stmt{Kind: syntax.Star, Pos: pos, Body: []*syntax.Stmt{anyEntry}}
	}
	l.adversary = adversary.Name
	return programs
}

func sequenceAt(pos diag.Pos, items ...*syntax.Stmt) *syntax.Stmt {
	return &syntax.Stmt{Kind: syntax.Sequence, Pos: pos, Body: items}
}

func (l *level) exitFlag(pos diag.Pos) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Field, Pos: pos, Name: "exiting", Args: []*syntax.Expr{{Op: syntax.Name, Pos: pos, Name: l.exiting}}}
}

func (l *level) setExiting(value bool, pos diag.Pos) *syntax.Stmt {
	return &syntax.Stmt{Kind: syntax.Assign, Pos: pos, Target: l.exitFlag(pos), Value: truth(value, pos)}
}

func truth(value bool, pos diag.Pos) *syntax.Expr { return literal(num.OfBool(value), true, pos) }

func (l *level) copyProgram(p *syntax.Program) *syntax.Program {
	copied := *p
	copied.Name, copied.Static, copied.Original = l.copies[p.Name], true, p.Name
	copyVars := func(vars []*syntax.Var) (copies []*syntax.Var) {
		for _, v := range vars {
			own := *v
			if len(v.Path) > 1 && v.Path[0].Name == p.Name && v.Path[1].Name != "" {
				own.Path = slices.Concat([]syntax.Selector{{Name: copied.Name}}, v.Path[1:])
			}
			copies = append(copies, &own)
		}
		return copies
	}
	copied.Params, copied.Locals = copyVars(p.Params), copyVars(p.Locals)
	copied.Body = l.copyStmt(p.Body, &copied)
	return &copied
}

func (l *level) copyStmt(s *syntax.Stmt, in *syntax.Program) *syntax.Stmt {
	l.meter.Tick()
	copied := *s
	copied.Target, copied.Value, copied.Args, copied.Body = l.copyExpr(s.Target), l.copyExpr(s.Value), nil, nil
	for _, arg := range s.Args {
		copied.Args = append(copied.Args, l.copyExpr(arg))
	}
	for _, inner := range s.Body {
		copied.Body = append(copied.Body, l.copyStmt(inner, in))
	}
	switch {
	case s.Kind == syntax.Require:
		copied.Kind = syntax.Test
	case s.Kind == syntax.Abort:
		copied.Kind, copied.Value = syntax.Test, truth(false, s.Pos)
	case s.Kind == syntax.Exit:
		return sequenceAt(s.Pos, l.setExiting(true, s.Pos), &syntax.Stmt{Kind: syntax.Return, Pos: s.Pos})
	case s.Kind == syntax.Call && s.Name == "":
		return l.externalCall(s.Pos)
	case s.Kind == syntax.Call:
		if copied.Name = l.copies[s.Name]; l.programs[s.Name].mayExit {
			return l.unwinding(&copied, l.programs[s.Name].program.Result, in)
		}
	}
	return &copied
}

// unwinding returns at once after a call that has exited, and before its result is stored.
func (l *level) unwinding(call *syntax.Stmt, result *ir.Type, in *syntax.Program) *syntax.Stmt {
	pos, flag := call.Pos, l.exitFlag(call.Pos)
	test := func(cond *syntax.Expr) *syntax.Stmt { return &syntax.Stmt{Kind: syntax.Test, Pos: pos, Value: cond} }
	all := sequenceAt(pos, call, &syntax.Stmt{Kind: syntax.Choice, Pos: pos, Body: []*syntax.Stmt{
		sequenceAt(pos, test(flag), &syntax.Stmt{Kind: syntax.Return, Pos: pos}),
		test(&syntax.Expr{Op: syntax.Not, Pos: pos, Args: []*syntax.Expr{flag}}),
	}})
	if call.Target != nil {
		held := &syntax.Expr{Op: syntax.Name, Pos: pos, Name: l.programs[in.Original].fresh("_returned")}
		in.Locals = append(in.Locals, &syntax.Var{Pos: pos, Path: []syntax.Selector{{Name: held.Name}}, Type: result, Auxiliary: true})
		all.Body = append(all.Body, &syntax.Stmt{Kind: syntax.Assign, Pos: pos, Target: call.Target, Value: held})
		call.Target = held
	}
	return all
}

// copyExpr moves f.x to this depth's copy of f, unless x is static.
func (l *level) copyExpr(e *syntax.Expr) *syntax.Expr {
	if e == nil || len(e.Args) == 0 {
		return e
	}
	copied := *e
	copied.Args = make([]*syntax.Expr, len(e.Args))
	for i, arg := range e.Args {
		copied.Args[i] = l.copyExpr(arg)
	}
	if root := e.Args[0]; e.Op == syntax.Field && root.Op == syntax.Name && l.copies[root.Name] != "" && !l.statics[root.Name+"."+e.Name] {
		copied.Args[0] = &syntax.Expr{Op: syntax.Name, Pos: root.Pos, Name: l.copies[root.Name]}
	}
	return &copied
}
