package syntax

// choice = sequence {"++" sequence}
func (p *parser) choice() *Stmt {
	s := &Stmt{Kind: Choice, Pos: p.pos()}
	for more := true; more; more = p.accept("++") {
		s.Body = append(s.Body, p.sequence())
	}
	if len(s.Body) == 1 {
		return s.Body[0]
	}
	return s
}

// sequence = {label ":"} item {";" {label ":"} item} [";"]
func (p *parser) sequence() *Stmt {
	s := &Stmt{Kind: Sequence, Pos: p.pos()}
	for more := true; more; more = p.accept(";") && !p.is("}") && !p.is(")") {
		for isName(p.tokens.Peek()) && p.second().Value == ":" {
			s.Body = append(s.Body, &Stmt{Kind: Label, Pos: p.pos(), Name: p.name()})
			p.expect(":")
		}
		s.Body = append(s.Body, p.item())
	}
	if len(s.Body) == 1 {
		return s.Body[0]
	}
	return s
}

func (p *parser) item() *Stmt {
	s := &Stmt{Pos: p.pos()}
	switch {
	case p.is("(") && p.testFollows():
		s.Kind, s.Value = Test, p.condition()
		p.expect("?")
	case p.is("("):
		defer p.nest()()
		p.inDiamond = false
		p.expect("(")
		s = p.choice()
		p.expect(")")
		return p.starred(s)
	case !isName(p.tokens.Peek()):
		panic(p.expected("a program"))
	case p.assignmentFollows():
		p.assignment(s)
	case p.accept("skip"):
		s.Kind = Skip
	case p.accept("abort"):
		s.Kind = Abort
	case p.accept("exit"):
		s.Kind = Exit
	case p.accept("goto"):
		s.Kind, s.Name = Goto, p.name()
	case p.accept("assert"):
		s.Kind, s.Value = Assert, p.condition()
	case p.accept("require"):
		s.Kind, s.Value = Require, p.condition()
	case p.accept("return"):
		s.Kind = Return
		if !p.is(";") && !p.is("++") && !p.is(")") && !p.is("}") && !p.is("]") && !p.is(">") {
			s.Value = p.expr()
		}
	default:
		p.call(s)
		if p.is("=") {
			panic(p.expected("':='"))
		}
		return p.starred(s)
	}
	return s
}

func (p *parser) starred(s *Stmt) *Stmt {
	if p.accept("*") {
		return &Stmt{Kind: Star, Pos: s.Pos, Body: []*Stmt{s}}
	}
	return s
}

// testFollows reports whether the parenthesis here is closed by ")?".
func (p *parser) testFollows() bool {
	ahead := *p.tokens
	for depth := 0; !ahead.Peek().EOF(); {
		switch ahead.Next().Value {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return ahead.Peek().Value == "?"
			}
		case ";", ":=", "?":
			return false
		}
	}
	return false
}

func (p *parser) assignmentFollows() bool {
	next := p.second().Value
	return next == ":=" || next == "." || next == "["
}

// condition = "(" expr ")"
func (p *parser) condition() *Expr {
	defer p.nest()()
	p.inDiamond = false
	p.expect("(")
	e := p.expr()
	p.expect(")")
	return e
}

// assignment = place ":=" (expr | "any" | name arguments)
func (p *parser) assignment(s *Stmt) {
	s.Kind, s.Target = Assign, p.place()
	p.expect(":=")
	switch next := p.tokens.Peek(); {
	case next.Value == "any":
		s.Value = &Expr{Op: Any, Pos: p.pos()}
		p.tokens.Next()
	case isName(next) && p.second().Value == "(" && builtinArity(next.Value) == 0:
		p.call(s)
	default:
		s.Value = p.expr()
	}
}

// call = name ["(" [(expr | "_") {"," (expr | "_")}] ")"]
func (p *parser) call(s *Stmt) {
	s.Kind, s.Name = Call, p.name()
	if s.AnyArgs = !p.is("("); s.AnyArgs {
		return
	}
	s.Args = p.arguments(func() *Expr {
		if pos := p.pos(); p.accept("_") {
			return &Expr{Op: Any, Pos: pos}
		}
		return p.expr()
	})
}
