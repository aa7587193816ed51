package smv

// This file reads the properties that come from outside the file. They are in modelc's own language, or else in SMV's.

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A peculiarity is a place where SMV gives a text another meaning than modelc's own language would.
type peculiarity struct {
	pos           diag.Pos
	message, hint string
}

// ParseProperty reads "[name:] formula". It refuses a text that has a different meaning in each of the two languages.
func (r *Reader) ParseProperty(file *diag.File, text string, start diag.Pos) *syntax.Property {
	common, commonErr := r.attempt(func() (*syntax.Property, claim) { return r.commonProperty(file, text, start) })
	native, nativeErr := r.attempt(func() (*syntax.Property, claim) { return r.nativeProperty(file, text, start) })
	switch {
	case commonErr == nil && nativeErr == nil && r.peculiar != peculiarity{}:
		panic(diag.Errorf(r.peculiar.pos, "%s", r.peculiar.message).WithHint("%s", r.peculiar.hint))
	case commonErr == nil:
		return common
	case nativeErr == nil:
		return native
	case parses(func() { commonSyntax.ParseProperty(file, text, start) }) && !parses(func() { r.parseNative(file, text, start) }):
		// The text is not SMV's at all.
	case nativeErr.Pos.Filename() != file.Name || commonErr.Pos.Filename() == file.Name && commonErr.Pos.Column() < nativeErr.Pos.Column():
		panic(nativeErr) // that reading got further
	}
	panic(commonErr)
}

var commonSyntax = syntax.Dialect{FreeNames: true}

func parses(parse func()) (ok bool) {
	defer limit.Catch(new(error))
	parse()
	return true
}

func (r *Reader) attempt(read func() (*syntax.Property, claim)) (p *syntax.Property, refusal *diag.Error) {
	r.context, r.depth = context{scope: r.main}, 0
	err := func() (err error) {
		defer limit.Catch(&err)
		header, c := read()
		p, r.claims[header] = header, func() claim { return c }
		return nil
	}()
	if err != nil && !errors.As(err, &refusal) {
		panic(err) // a limit, or a broken invariant
	}
	return p, refusal
}

func (r *Reader) nativeProperty(file *diag.File, text string, start diag.Pos) (*syntax.Property, claim) {
	header, it := r.parseNative(file, text, start)
	return header, r.claimOf(placed{item: it, scope: r.main})
}

func (r *Reader) parseNative(file *diag.File, text string, start diag.Pos) (*syntax.Property, *item) {
	p := newParser(file, norm.NFC.String(text), start, r.meter)
	header := &syntax.Property{Pos: p.next.pos}
	if ahead := *p; p.next.kind == nameToken && ahead.scan().text == ":" {
		header.Name = strings.Trim(p.name().text, `"`)
		p.expect(":")
	}
	it := &item{section: "LTLSPEC", pos: header.Pos}
	p.property(it)
	if p.accept(";"); p.next.kind != endToken {
		panic(p.expected("an operator or the end of the property"))
	}
	if header.Text = it.text; it.body.logics&branching != 0 {
		it.section = "CTLSPEC"
	}
	return header, it
}

func (r *Reader) commonProperty(file *diag.File, text string, start diag.Pos) (*syntax.Property, claim) {
	p := commonSyntax.ParseProperty(file, text, start)
	p.Formula.Walk(func(e *syntax.Expr) {
		if e.Op == syntax.Coalition {
			diag.Fail(e.Pos, "an SMV model has no agents, so it has no coalitions")
		}
	})
	scope := semantics.NewScope(r.draft, r.meter)
	scope.Read = func(e *syntax.Expr) semantics.Value {
		switch {
		case !e.IsPlace() || e.Op == syntax.Name && scope.IsBound(e.Name):
			return scope.ReadCommon(e)
		case e.Op == syntax.Name && !e.Quoted && (e.Name == "TRUE" || e.Name == "FALSE"):
			return scope.Safe(r.b.Bool(e.Name == "TRUE"))
		}
		return scope.Safe(r.plain(r.eval(r.placeOf(e, scope)), e.Pos))
	}
	before, f := len(r.draft.Vars), scope.StateFormula(p.Formula)
	f = r.stateFormula(pathOf(f), f.IsLTL() || f.Op() == ir.Atom, p.Pos)
	return p, claim{formula: f, monitors: r.draft.Vars[before:]}
}

// pathOf strips the quantifier of an LTL formula.
func pathOf(f *ir.Formula) *ir.Formula {
	if f.IsLTL() {
		return f.Args()[0]
	}
	return f
}

func (r *Reader) placeOf(e *syntax.Expr, scope *semantics.Scope) *expr {
	place := &expr{op: opName, pos: e.Pos, text: e.Name}
	holder := r.main
	switch e.Op {
	case syntax.Index:
		return newExpr(opIndex, e.Pos, r.placeOf(e.Args[0], scope), numberExpr(scope.Constant(e.Args[1], "an index"), e.Args[1].Pos))
	case syntax.Field:
		place.op, place.args = opField, []*expr{r.placeOf(e.Args[0], scope)}
		holder, _ = r.resolve(place.args[0])
	}
	// In SMV the quotes are part of a name.
	if quoted := `"` + e.Name + `"`; e.Quoted && holder != nil && (r.follow(holder).children[quoted] != nil || r.symbols[quoted] != nil) {
		place.text = quoted
	}
	return place
}

// plain returns a value as one expression of the IR.
func (r *Reader) plain(v value, pos diag.Pos) *ir.Expr {
	r.ruleOut(v.fault)
	switch r.at = pos; {
	case v.isSet || v.kind == arrayKind:
		diag.Fail(pos, "expected one value, found %s", v.typ)
	case v.kind == integerKind:
		return r.number(v)
	case v.isLeaf():
		return v.expr
	}
	var symbols []string
	seen := map[*term]bool{}
	var gather func(*term)
	gather = func(t *term) {
		switch {
		case seen[t]:
		case !t.isLeaf():
			gather(t.parts[0])
			gather(t.parts[1])
		case t.expr.Sort() != nil:
			symbols = append(symbols, t.expr.Sort().Symbols()...)
		default:
			span := t.expr.Bounds()
			for _, member := range r.members(&term{span: &span}) {
				symbols = append(symbols, member.expr.Value().String())
			}
		}
		seen[t] = true
	}
	gather(v.term)
	slices.Sort(symbols)
	return r.convert(v.term, r.enumeration(slices.Compact(symbols))).expr
}
