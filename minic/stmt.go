package minic

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
)

// A jumpTarget is where break or continue goes. It gets a label only if something jumps there.
type jumpTarget struct{ stem, label string }

func (f *function) jump(t *jumpTarget) {
	if t.label == "" {
		t.label = f.fresh(t.stem)
	}
	f.emit(&syntax.Stmt{Kind: syntax.Goto, Name: t.label})
}

func (f *function) land(t *jumpTarget) {
	if t.label != "" {
		f.emit(&syntax.Stmt{Kind: syntax.Label, Name: t.label})
	}
}

// begin starts a full expression: the temporaries of earlier ones are free again.
func (f *function) begin(pos diag.Pos) {
	f.pos = pos
	f.releaseTemps()
}

func (f *function) stmt(s *cc.Stmt) {
	f.begin(s.Pos)
	switch s.Kind {
	case cc.Block:
		for _, inner := range s.Body {
			f.stmt(inner)
		}
	case cc.Evaluate:
		f.effects(s.Expr)
	case cc.Declare:
		f.declare(s.Object)
	case cc.If:
		f.ifChain(s)
	case cc.While, cc.Do:
		f.loop(s)
	case cc.Switch:
		f.switchStmt(s)
	case cc.Mark:
		f.emit(&syntax.Stmt{Kind: syntax.Label, Name: f.labelName(s.Label)})
	case cc.Goto:
		f.goTo(s.Scope, s.Label)
	case cc.Break:
		f.jump(f.breakTo)
	case cc.Continue:
		f.jump(f.repeatAt)
	case cc.Return:
		f.leave(s.Expr)
	}
}

func (f *function) declare(o *cc.Object) {
	if o.Type.Kind == cc.Pointer {
		f.bindLocal(o)
		return
	}
	if o.Init == nil || o.ReadsItself {
		f.guess(o)
	}
	if o.Init != nil {
		f.initialise(o)
	}
}

// initialise runs a local's initialiser in source order, after zeroing the cells that it leaves out.
func (f *function) initialise(o *cc.Object) {
	p := f.whole(f.variables[o])
	if o.Type.Kind != cc.Integer || len(o.Init.Items) == 0 {
		given := map[string]bool{}
		for _, item := range o.Init.Items {
			for _, below := range cellsOf(item.Value.Type) {
				given[pathKey(item.Path)+pathKey(below)] = true
			}
		}
		for _, path := range cellsOf(o.Type) {
			if cell := f.part(p, path); !given[pathKey(path)] {
				f.store(cell, f.constant(num.Int{}, cell.typ))
			}
		}
	}
	for _, item := range o.Init.Items {
		if part := f.part(p, item.Path); part.typ.Kind == cc.Integer {
			f.assign(part, item.Value)
		} else {
			f.copy(part, f.place(item.Value))
		}
	}
}

func (f *function) leave(e *cc.Expr) {
	s := &syntax.Stmt{Kind: syntax.Return}
	switch {
	case e == nil && f.result != nil:
		f.forget(f.whole(f.result))
	case e == nil:
	case f.result != nil:
		f.copy(f.whole(f.result), f.place(e))
	case f.c.Result == cc.VoidType:
		f.effects(e)
	default:
		s.Value = f.value(e).expr
	}
	f.emit(s)
}

func (f *function) body(s *cc.Stmt) []*syntax.Stmt { return f.block(func() { f.stmt(s) }) }

// fullCondition lowers the condition of a statement.
func (f *function) fullCondition(e *cc.Expr) *syntax.Expr {
	f.begin(e.Start())
	return f.condition(e).expr
}

// ifChain nests the arms of a short chain, as the paper's rule does. A long one jumps to its end instead,
// so that its PDL text stays shallow.
func (f *function) ifChain(s *cc.Stmt) {
	const longestNested = 4
	end := &jumpTarget{stem: "_endif"}
	var arm func(i int)
	arm = func(i int) {
		for ; i < len(s.Conds)-longestNested; i++ {
			cond := f.fullCondition(s.Conds[i])
			f.branch(cond, f.block(func() { f.stmt(s.Body[i]); f.jump(end) }), nil)
		}
		if i < len(s.Conds) {
			cond := f.fullCondition(s.Conds[i])
			f.branch(cond, f.body(s.Body[i]), f.block(func() { arm(i + 1) }))
		} else if i < len(s.Body) {
			f.stmt(s.Body[i])
		}
	}
	arm(0)
	f.land(end)
}

// loop emits (c?; A; S; B)*; ¬c?, where B computes c. Nothing is copied: a do loop is entered
// by a jump to A, and any other by a jump to B.
func (f *function) loop(s *cc.Stmt) {
	outerBreak, outerRepeat := f.breakTo, f.repeatAt
	f.breakTo, f.repeatAt = &jumpTarget{stem: "_break"}, &jumpTarget{stem: "_continue"}
	var cond *syntax.Expr
	prepare := f.block(func() { cond = f.fullCondition(s.Expr) })
	entry := &jumpTarget{stem: "_enter"}
	if s.Kind == cc.Do || len(prepare) > 0 {
		f.jump(entry)
	}
	f.pos = s.Expr.Start()
	round := f.block(func() {
		f.code = append(f.code, f.test(cond))
		if s.Kind == cc.Do {
			f.land(entry)
		}
		f.stmt(s.Body[0])
		f.land(f.repeatAt)
		if s.Step != nil {
			f.begin(s.Step.Start())
			f.effects(s.Step)
		}
		if s.Kind != cc.Do {
			f.land(entry)
		}
		f.code = append(f.code, prepare...)
	})
	f.emit(&syntax.Stmt{Kind: syntax.Star, Body: []*syntax.Stmt{f.sequence(round)}})
	f.emit(f.test(f.apply(syntax.Not, cond)))
	f.land(f.breakTo)
	f.breakTo, f.repeatAt = outerBreak, outerRepeat
}

func (f *function) switchStmt(s *cc.Stmt) {
	outerBreak := f.breakTo
	f.breakTo = &jumpTarget{stem: "_break"}
	selector := f.exact(f.value(s.Expr))
	if selector.size > 2 || selector.faults {
		selector = f.spill(selector)
	}
	otherwise := func() { f.jump(f.breakTo) }
	for _, label := range s.Cases {
		jump := func() { f.goTo(s.Scope, label) }
		if label.Default {
			otherwise = jump
			continue
		}
		f.branch(f.compare("==", selector, f.constant(label.Value, selector.typ)).expr, f.block(jump), nil)
	}
	otherwise()
	f.stmt(s.Body[0])
	f.land(f.breakTo)
	f.breakTo = outerBreak
}

func (f *function) labelName(label *cc.Label) string {
	if label.Name != "" {
		return label.Name
	}
	if f.labels[label] == "" {
		f.labels[label] = f.fresh("_case")
	}
	return f.labels[label]
}

// goTo jumps to a label. The locals whose declarations it skips get any value.
func (f *function) goTo(from *cc.Object, label *cc.Label) {
	for skipped := label.Scope; skipped != nil; skipped = skipped.Previous {
		for from != nil && from.Depth > skipped.Depth {
			from = from.Previous
		}
		if from == skipped {
			break
		}
		if skipped.Type.Kind != cc.Pointer {
			f.guess(skipped)
		} else if skipped.UsedAfter(label) {
			diag.Fail(f.pos, "this jump skips the binding of the pointer %s", skipped.Name)
		}
	}
	f.emit(&syntax.Stmt{Kind: syntax.Goto, Name: f.labelName(label)})
}
