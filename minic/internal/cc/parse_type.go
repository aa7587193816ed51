package cc

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cpp"
)

var specifierWords = map[string]bool{
	"void": true, "_Bool": true, "char": true, "short": true, "int": true, "long": true, "signed": true, "__signed__": true,
	"unsigned": true, "float": true, "double": true, "_Complex": true, "__int128": true, "struct": true, "union": true, "enum": true,
	"typedef": true, "static": true, "extern": true, "auto": true, "register": true, "const": true,
	"__builtin_va_list": true, "_Float128": true,
}

// untagged stands for the tag of a struct that has none, until a typedef names it.
const untagged = "{...}"

const noFloats = "floating point is not supported"

type specifiers struct {
	base     *Type
	storage  string // typedef, static, extern or ""
	readOnly bool
}

func (p *parser) startsType(t *cpp.Token) bool {
	if t.Kind != cpp.Name {
		return false
	}
	s := p.lookup(t.Text)
	return specifierWords[t.Text] || s != nil && s.typedef != nil
}

// specifiers reads the words before the declarators. With no type among them, the type is int.
func (p *parser) specifiers() specifiers {
	var spec specifiers
	var words []string
	start := p.pos()
	for p.startsType(p.peek()) {
		if !specifierWords[p.peek().Text] && (spec.base != nil || words != nil) {
			break // a typedef's name is being declared again
		}
		var named *Type
		switch t := p.next(); t.Text {
		case "typedef", "static", "extern":
			spec.storage = t.Text
		case "const":
			spec.readOnly = true
		case "auto", "register":
		case "struct", "union":
			named = p.structType(t)
		case "enum":
			named = p.enumType()
		default:
			if specifierWords[t.Text] {
				words = append(words, t.Text)
			} else {
				named = p.lookup(t.Text).typedef
			}
		}
		if named != nil && spec.base != nil || (named != nil || spec.base != nil) && words != nil {
			panic(diag.Errorf(start, "this declaration has two types").WithHint("is a ';' missing after the first?"))
		}
		if named != nil {
			spec.base = named
		}
	}
	if spec.base == nil {
		if name := p.peek(); words == nil && isIdentifier(name) && (isIdentifier(p.second()) || p.second().Is("*")) {
			panic(p.undeclared(name))
		}
		spec.base = basicType(words, start)
	}
	return spec
}

func basicType(words []string, pos diag.Pos) *Type {
	count := map[string]int{}
	for _, word := range words {
		count[word]++
	}
	pick := func(signed, other *Type) *Type {
		if count["unsigned"] > 0 {
			return other
		}
		return signed
	}
	signs := count["signed"] + count["__signed__"] + count["unsigned"]
	switch rest := len(words) - signs - count["int"]; {
	case count["float"]+count["double"]+count["_Complex"]+count["_Float128"] > 0:
		return unsupportedType("float", pos, noFloats)
	case count["__int128"]+count["__builtin_va_list"] > 0:
		return unsupportedType(words[len(words)-1], pos, words[len(words)-1]+" is not supported")
	case signs > 1 || count["int"] > 1:
	case len(words) == 1 && words[0] == "void":
		return VoidType
	case len(words) == 1 && words[0] == "_Bool":
		return Bool
	case rest == 0, rest == 1 && count["long"] == 1:
		return pick(Int, unsigned)
	case rest == 1 && count["char"] == 1 && count["int"] == 0:
		return pick(char, uchar)
	case rest == 1 && count["short"] == 1:
		return pick(short, ushort)
	case rest == 2 && count["long"] == 2:
		return pick(LongLong, ulongLong)
	}
	panic(diag.Errorf(pos, "these words do not make a type"))
}

func (p *parser) findTag(name string) *Type {
	for s := p.scope; s != nil; s = s.outer {
		if t := s.tags[name]; t != nil {
			return t
		}
	}
	return nil
}

func (p *parser) tag() string {
	if p.is("{") {
		return ""
	}
	return p.identifier().Text
}

func (p *parser) structType(keyword *cpp.Token) *Type {
	p.enter()
	defer p.leave()
	tag := p.tag()
	t := p.scope.tags[tag]
	if !p.is("{") && !p.is(";") {
		t = p.findTag(tag)
	}
	if t == nil || tag == "" {
		t = &Type{Kind: Struct, name: keyword.Text + " " + cmp.Or(tag, untagged)}
		if p.scope.tags[tag] = t; keyword.Text == "union" {
			t.refusal = diag.Errorf(keyword.Pos, "unions are not supported")
		}
	}
	if t.Kind != Struct || t.complete && p.is("{") {
		diag.Fail(keyword.Pos, "the tag %s is defined twice", tag)
	}
	if !p.accept("{") {
		return t
	}
	for !p.accept("}") {
		p.fields(t)
	}
	if len(t.Fields) == 0 && t.refusal == nil {
		t.refusal = diag.Errorf(keyword.Pos, "a struct without fields is not supported")
	}
	t.complete, t.size = true, alignUp(t.size, t.alignment())
	return t
}

func (p *parser) fields(t *Type) {
	if !p.startsType(p.peek()) && !isIdentifier(p.second()) {
		panic(p.expected("a field or '}'"))
	}
	spec := p.specifiers()
	for more := true; more; more = p.accept(",") {
		pos := p.pos()
		name, fieldType := p.declarator(spec.base)
		switch {
		case p.accept(":"):
			p.constant("a width")
			t.refusal = diag.Errorf(pos, "bit-fields are not supported")
		case name == nil && spec.base.refusal != nil:
			t.refusal = spec.base.refusal
		case name == nil:
			t.refusal = diag.Errorf(pos, "a field without a name is not supported").WithHint("name it before the ';', and reach its members through that name")
		case fieldType == t:
			diag.Fail(name.Pos, "%s contains itself: %s -> %s", t, t, t)
		default:
			t.addField(name.Text, fieldType, name.Pos)
		}
	}
	p.expect(";")
}

func (p *parser) enumType() *Type {
	pos, tag := p.pos(), p.tag()
	if !p.accept("{") {
		if t := p.findTag(tag); t != nil && t.Kind == Integer {
			return t
		}
		diag.Fail(pos, "enum %s is not defined", tag)
	}
	t := unsigned
	for value, more := num.Of(0), true; more; value, more = value.Add(num.Of(1)), p.accept(",") && !p.is("}") {
		name := p.identifier()
		if p.accept("=") {
			value = p.constant("the value of " + name.Text)
		}
		if !Int.Values().Has(value) {
			diag.Fail(name.Pos, "%s is %s, which does not fit in an int", name.Text, value)
		}
		if value.Sign() < 0 {
			t = Int
		}
		p.bind(name, symbol{constant: &Expr{Op: Constant, Type: Int, Value: value}})
		if _, known := p.file.Constants[name.Text]; !known {
			p.file.Constants[name.Text] = value
		}
	}
	p.expect("}")
	p.scope.tags[tag] = t
	return t
}

// declarator reads a name, which may be missing, and the pointers, arrays and parameters around it.
func (p *parser) declarator(base *Type) (*cpp.Token, *Type) {
	name, derivations := p.derivations()
	if len(derivations) > diag.MaxNesting {
		diag.Fail(p.pos(), "types nest deeper than %d levels", diag.MaxNesting)
	}
	for _, derive := range derivations {
		base = derive(base)
	}
	return name, base
}

// derivations returns the steps from the base type to the declared one.
func (p *parser) derivations() (name *cpp.Token, steps []func(*Type) *Type) {
	p.enter()
	defer p.leave()
	for p.is("*") || p.is("const") {
		if p.next().Is("*") {
			steps = append(steps, pointerTo)
		}
	}
	var inner, suffixes []func(*Type) *Type
	if isIdentifier(p.peek()) {
		name = p.next()
	} else if p.is("(") && !p.second().Is(")") && !p.startsType(p.second()) {
		p.next()
		name, inner = p.derivations()
		p.expect(")")
	}
	for p.is("[") || p.is("(") {
		if p.is("[") {
			suffixes = append(suffixes, p.arraySuffix())
		} else {
			suffixes = append(suffixes, p.parameters())
		}
	}
	slices.Reverse(suffixes)
	return name, slices.Concat(steps, suffixes, inner)
}

func (p *parser) arraySuffix() func(*Type) *Type {
	pos, length := p.next().Pos, 0
	var refusal *diag.Error
	for p.accept("static") || p.accept("const") {
	}
	if !p.is("]") {
		size := p.integer(p.assignment())
		switch value, ok := fold(size, false); {
		case !ok:
			refusal = diag.Errorf(size.Pos, "variable-length arrays are not supported").WithHint("the length must be a constant that is computed without error; use #define or an enum")
		case !num.Span(1, syntax.MaxCells).Has(value):
			refusal = diag.Errorf(size.Pos, "an array's length must be from 1 to %d, not %s", syntax.MaxCells, value)
		default:
			length = value.Index()
		}
	}
	p.expect("]")
	return func(elem *Type) *Type {
		t := arrayOf(elem, length, pos)
		if refusal != nil {
			t.refusal = refusal
		}
		return t
	}
}

func (p *parser) parameters() func(*Type) *Type {
	t := &Type{Kind: Func}
	p.expect("(")
	if p.is("void") && p.second().Is(")") {
		p.next()
	}
	p.push()
	for more := !p.is(")"); more; more = p.accept(",") {
		if t.variadic = p.accept("..."); t.variadic {
			break
		}
		if !p.startsType(p.peek()) && !isIdentifier(p.peek()) {
			panic(p.expected("a parameter"))
		}
		param := &Object{Pos: p.pos(), Storage: Param, defined: true}
		name, declared := p.declarator(p.specifiers().base)
		switch param.Type = declared; declared.Kind {
		case Array:
			param.Type = pointerTo(declared.Elem)
		case Func:
			param.Type = pointerTo(declared)
		}
		if name != nil {
			param.Name, param.Pos = name.Text, name.Pos
			p.bind(name, symbol{object: param})
		}
		t.params = append(t.params, param)
	}
	p.pop()
	p.expect(")")
	return func(result *Type) *Type { t.Elem = result; return t }
}

// typeName reads the type of a cast, up to its closing parenthesis.
func (p *parser) typeName() *Type {
	name, t := p.declarator(p.specifiers().base)
	if name != nil {
		diag.Fail(name.Pos, "expected ')', found '%s'", name.Text)
	}
	p.expect(")")
	return t
}
