package cc

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/minic/internal/cpp"
)

// functionState is what the parser knows inside one function.
type functionState struct {
	function *Function
	newest   *Object // the last local in scope
	labels   map[string]*Label
	gotos    []*Stmt
	loops    int
	inSwitch *switchState
}

type switchState struct {
	stmt *Stmt
	seen map[string]bool // case values
}

func (p *parser) body(f *Function) {
	p.functionState = functionState{function: f, labels: map[string]*Label{}}
	p.index = f.bodyStart
	p.push()
	for _, param := range f.Params {
		param.Owner, param.Used = f, false
		p.countCells(param)
		if param.Name != "" {
			p.bind(&cpp.Token{Text: param.Name, Pos: param.Pos}, symbol{object: param})
		}
	}
	f.Body = p.blockItems()
	p.pop()
	for _, jump := range p.gotos {
		if !jump.Label.placed {
			diag.Fail(jump.Pos, "label %s is not defined", jump.Label.Name)
		}
	}
	p.functionState = functionState{}
}

// scoped runs parse in a new block scope.
func (p *parser) scoped(parse func() *Stmt) *Stmt {
	p.push()
	newest := p.newest
	s := parse()
	p.newest = newest
	p.pop()
	return s
}

func (p *parser) blockItems() *Stmt {
	block := &Stmt{Kind: Block, Pos: p.pos()}
	p.expect("{")
	for !p.accept("}") {
		if block.Body = p.marks(block.Body); p.startsDeclaration() {
			block.Body = append(block.Body, p.declaration()...)
		} else if !p.is("}") {
			block.Body = append(block.Body, p.statement())
		}
	}
	return block
}

func (p *parser) startsDeclaration() bool { return p.startsType(p.peek()) || p.is("_Static_assert") }

// marks appends the labels and cases that stand here.
func (p *parser) marks(stmts []*Stmt) []*Stmt {
	for {
		var label *Label
		switch t := p.peek(); {
		case t.Is("case") || t.Is("default"):
			label = p.caseLabel()
		case isIdentifier(t) && p.second().Is(":"):
			if label = p.label(p.next()); label.placed {
				diag.Fail(t.Pos, "label %s is defined twice", t.Text)
			}
			label.Pos = t.Pos
		default:
			return stmts
		}
		p.expect(":")
		label.placed, label.Scope, label.index, label.loops = true, p.newest, p.index, p.loops
		stmts = append(stmts, &Stmt{Kind: Mark, Pos: label.Pos, Label: label})
	}
}

func (p *parser) label(name *cpp.Token) *Label {
	if p.labels[name.Text] == nil {
		p.labels[name.Text] = &Label{Name: name.Text}
	}
	return p.labels[name.Text]
}

func (p *parser) caseLabel() *Label {
	t := p.next()
	if p.inSwitch == nil {
		diag.Fail(t.Pos, "%s outside a switch", t.Text)
	}
	label, key := &Label{Pos: t.Pos, Default: t.Is("default")}, "default"
	if !label.Default {
		label.Value = p.inSwitch.stmt.Expr.Type.Convert(p.constant("a case"))
		if key = "case " + label.Value.String(); p.is("...") {
			diag.Fail(p.pos(), "case ranges are not supported")
		}
	}
	if p.inSwitch.seen[key] {
		diag.Fail(t.Pos, "this switch has %s twice", key)
	}
	p.inSwitch.seen[key] = true
	p.inSwitch.stmt.Cases = append(p.inSwitch.stmt.Cases, label)
	return label
}

func (p *parser) statement() *Stmt {
	if marks := p.marks(nil); marks != nil {
		return &Stmt{Kind: Block, Pos: marks[0].Pos, Body: append(marks, p.statement())}
	}
	p.enter()
	defer p.leave()
	p.operators = 0
	s := &Stmt{Pos: p.pos()}
	switch {
	case p.is("{"):
		return p.scoped(p.blockItems)
	case p.accept("if"):
		return p.ifChain(s)
	case p.accept("for"):
		return p.scoped(func() *Stmt { return p.forLoop(s) })
	case p.accept("while"):
		s.Kind, s.Expr = While, p.condition()
		s.Body = p.loopBody()
		return s
	case p.accept("switch"):
		return p.switchStmt(s)
	case p.accept("do"):
		s.Kind, s.Body = Do, p.loopBody()
		p.expect("while")
		s.Expr = p.condition()
	case p.accept("goto"):
		s.Kind, s.Label, s.Scope = Goto, p.label(p.identifier()), p.newest
		p.gotos, p.function.repeats = append(p.gotos, s), p.function.repeats || s.Label.placed
	case p.accept("break"):
		if s.Kind = Break; p.loops == 0 && p.inSwitch == nil {
			diag.Fail(s.Pos, "break outside a loop or switch")
		}
	case p.accept("continue"):
		if s.Kind = Continue; p.loops == 0 {
			diag.Fail(s.Pos, "continue outside a loop")
		}
	case p.accept("return"):
		if s.Kind = Return; !p.is(";") {
			s.Expr = p.result(p.expression())
		}
	case !p.is(";"):
		s.Kind, s.Expr = Evaluate, p.discarded(p.expression())
	}
	p.expect(";")
	return s
}

func (p *parser) result(e *Expr) *Expr {
	if p.function.Result == VoidType {
		return p.discarded(e)
	}
	return p.convertForStore(e, p.function.Result)
}

func (p *parser) condition() *Expr {
	p.operators = 0
	p.expect("(")
	e := p.integer(p.expression())
	p.expect(")")
	return e
}

// substatement reads the body of a compound statement. Its braces are not a further level of nesting.
func (p *parser) substatement() *Stmt {
	if p.is("{") {
		return p.scoped(p.blockItems)
	}
	return p.statement()
}

func (p *parser) loopBody() []*Stmt {
	p.loops++
	defer func() { p.loops-- }()
	return []*Stmt{p.substatement()}
}

func (p *parser) ifChain(s *Stmt) *Stmt {
	for s.Kind = If; ; {
		s.Conds = append(s.Conds, p.condition())
		s.Body = append(s.Body, p.substatement())
		if !p.accept("else") {
			return s
		}
		if !p.accept("if") {
			s.Body = append(s.Body, p.substatement())
			return s
		}
	}
}

func (p *parser) forLoop(s *Stmt) *Stmt {
	block := &Stmt{Kind: Block, Pos: s.Pos}
	p.expect("(")
	if p.startsDeclaration() {
		block.Body = p.declaration()
	} else if pos := p.pos(); !p.accept(";") {
		block.Body = []*Stmt{{Kind: Evaluate, Pos: pos, Expr: p.discarded(p.expression())}}
		p.expect(";")
	}
	s.Kind, s.Expr = While, constant(s.Pos, Int, 1)
	if !p.is(";") {
		s.Expr = p.integer(p.expression())
	}
	if p.expect(";"); !p.is(")") {
		s.Step = p.discarded(p.expression())
	}
	p.expect(")")
	s.Body = p.loopBody()
	block.Body = append(block.Body, s)
	return block
}

func (p *parser) switchStmt(s *Stmt) *Stmt {
	selector := p.condition()
	s.Kind, s.Expr, s.Scope = Switch, cast(selector, selector.Type.promoted()), p.newest
	outer := p.inSwitch
	p.inSwitch = &switchState{s, map[string]bool{}}
	s.Body = []*Stmt{p.substatement()}
	p.inSwitch = outer
	return s
}
