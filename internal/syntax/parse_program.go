package syntax

// choice = sequence {"++" sequence}
func (p *Parser) choice() *Stmt {
	s := &Stmt{Kind: Choice, Pos: p.Pos()}
	for more := true; more; more = p.Accept("++") {
		s.Body = append(s.Body, p.sequence())
	}
	if len(s.Body) == 1 {
		return s.Body[0]
	}
	return s
}

// sequence = {label ":"} item {";" {label ":"} item} [";"]
func (p *Parser) sequence() *Stmt {
	s := &Stmt{Kind: Sequence, Pos: p.Pos()}
	for more := true; more; more = p.Accept(";") && !p.Is("}") && !p.Is(")") {
		for isName(p.tokens.Peek()) && p.second().Value == ":" {
			s.Body = append(s.Body, &Stmt{Kind: Label, Pos: p.Pos(), Name: p.Name()})
			p.Expect(":")
		}
		s.Body = append(s.Body, p.item())
	}
	if len(s.Body) == 1 {
		return s.Body[0]
	}
	return s
}

func (p *Parser) item() *Stmt {
	s := &Stmt{Pos: p.Pos()}
	switch {
	case p.Is("(") && p.testFollows():
		s.Kind, s.Value = Test, p.condition()
		p.Expect("?")
	case p.Is("("):
		defer p.Nest()()
		p.inDiamond = false
		p.Expect("(")
		s = p.choice()
		p.Expect(")")
		return p.starred(s)
	case !isName(p.tokens.Peek()):
		panic(p.Expected("a program"))
	case p.assignmentFollows():
		p.assignment(s)
	case p.Accept("skip"):
		s.Kind = Skip
	case p.Accept("abort"):
		s.Kind = Abort
	case p.Accept("exit"):
		s.Kind = Exit
	case p.Accept("goto"):
		s.Kind, s.Name = Goto, p.Name()
	case p.Accept("assert"):
		s.Kind, s.Value = Assert, p.condition()
	case p.Accept("require"):
		s.Kind, s.Value = Require, p.condition()
	case p.Accept("return"):
		s.Kind = Return
		if !p.Is(";") && !p.Is("++") && !p.Is(")") && !p.Is("}") && !p.Is("]") && !p.Is(">") {
			s.Value = p.Expr()
		}
	default:
		p.call(s)
		if p.Is("=") {
			panic(p.Expected("':='"))
		}
		return p.starred(s)
	}
	return s
}

func (p *Parser) starred(s *Stmt) *Stmt {
	if p.Accept("*") {
		return &Stmt{Kind: Star, Pos: s.Pos, Body: []*Stmt{s}}
	}
	return s
}

// testFollows reports whether the parenthesis here is closed by ")?".
func (p *Parser) testFollows() bool {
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

func (p *Parser) assignmentFollows() bool {
	next := p.second().Value
	return next == ":=" || next == "." || next == "["
}

// condition = "(" expr ")"
func (p *Parser) condition() *Expr {
	defer p.Nest()()
	p.inDiamond = false
	p.Expect("(")
	e := p.Expr()
	p.Expect(")")
	return e
}

// assignment = place ":=" (expr | "any" | name arguments)
func (p *Parser) assignment(s *Stmt) {
	s.Kind, s.Target = Assign, p.Place()
	p.Expect(":=")
	switch next := p.tokens.Peek(); {
	case next.Value == "any":
		s.Value = &Expr{Op: Any, Pos: p.Pos()}
		p.tokens.Next()
	case isName(next) && p.second().Value == "(" && builtinArity(next.Value) == 0:
		p.call(s)
	default:
		s.Value = p.Expr()
	}
}

// call = name ["(" [(expr | "_") {"," (expr | "_")}] ")"]
func (p *Parser) call(s *Stmt) {
	s.Kind, s.Name = Call, p.Name()
	if s.AnyArgs = !p.Is("("); s.AnyArgs {
		return
	}
	s.Args = p.arguments(func() *Expr {
		if pos := p.Pos(); p.Accept("_") {
			return &Expr{Op: Any, Pos: pos}
		}
		return p.Expr()
	})
}
