package syntax

import "github.com/modelc/modelc/internal/diag"

// walletFunction = "wallet" "(" agent ["," comparison expr] ")" | "plays" "(" agent "." name [arguments] ")" | quantifier
func (p *Parser) walletFunction() *Expr {
	if p.Is("sum") || p.Is("count") {
		return p.quantifier()
	}
	defer p.Nest()()
	e := &Expr{Op: Builtin, Pos: p.Pos(), Name: p.Name()}
	if e.Name != "wallet" && e.Name != "plays" {
		panic(diag.Errorf(e.Pos, "%s is not a function of expressions", e.Name).WithHint("these are: wallet, plays, forall, exists, sum and count"))
	}
	p.Expect("(")
	e.Args = []*Expr{p.agent()}
	switch {
	case e.Name == "plays" && p.Is("("):
		e.Args = append(e.Args, p.arguments(func() *Expr { return p.binary(loosestLevel) })...)
	case e.Name == "wallet" && p.Accept(","):
		op, _ := p.peekBinary()
		if !op.IsComparison() {
			panic(p.Expected("a comparison, as in wallet(a, >= 5)"))
		}
		p.tokens.Next()
		e = &Expr{Op: op, Pos: e.Pos, Bracket: true, Args: []*Expr{e, p.binary(sumLevel)}}
	}
	p.Expect(")")
	return e
}
