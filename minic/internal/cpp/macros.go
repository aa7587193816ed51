package cpp

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
)

type macro struct {
	takesArgs bool
	variadic  bool
	params    []string
	body      []Token
	expanding bool
}

func (p *preprocessor) define(name Token, rest []Token) {
	if _, fixed := p.Defines[name.Text]; fixed {
		p.macros[name.Text] = p.fromCommandLine(name.Text)
		return
	}
	m := &macro{body: rest}
	if len(rest) > 0 && rest[0].Is("(") && !rest[0].spaced {
		end := slices.IndexFunc(rest, func(t Token) bool { return t.Is(")") })
		if end < 0 || end > 1 && end%2 == 1 {
			diag.Fail(rest[0].Pos, "the parameters of %s are malformed", name.Text)
		}
		m.takesArgs, m.body = true, rest[end+1:]
		for i, t := range rest[1:end] {
			switch {
			case i%2 == 1 && t.Is(","):
			case i%2 == 0 && t.Kind == Name:
				m.params = append(m.params, t.Text)
			case t.Is("...") && i == end-2:
				m.params, m.variadic = append(m.params, "__VA_ARGS__"), true
			default:
				diag.Fail(t.Pos, "the parameters of %s are malformed", name.Text)
			}
		}
	}
	p.macros[name.Text] = m
}

// A stream is tokens to be scanned for macros: those pushed back, last run first, and then more.
// Runs are shared and never changed, so that an argument is not copied for each of its uses.
type stream struct {
	pushed []run
	more   func() Token
}

// A run is some tokens. Once they are read, the expansion of a macro may end.
type run struct {
	tokens []Token
	ends   *macro
}

func streamOf(tokens []Token) *stream {
	return &stream{pushed: []run{{tokens: tokens}}, more: func() Token { return Token{} }}
}

// read returns the next token unexpanded. A macro's name inside its own expansion is painted for good.
func (p *preprocessor) read(s *stream) Token {
	for len(s.pushed) > 0 {
		top := &s.pushed[len(s.pushed)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			m := p.macros[t.Text]
			top.tokens, t.painted = top.tokens[1:], t.painted || t.Kind == Name && m != nil && m.expanding
			return t
		}
		if top.ends != nil {
			top.ends.expanding = false
		}
		s.pushed = s.pushed[:len(s.pushed)-1]
	}
	return s.more()
}

// expandNext returns the next token that is not a macro.
func (p *preprocessor) expandNext(s *stream) Token {
	for {
		t := p.read(s)
		p.count(t.Pos)
		if t.Kind != Name || t.painted {
			return t
		}
		m := p.macros[t.Text]
		if m == nil {
			return t
		}
		var args [][]Token
		if m.takesArgs {
			if next := p.read(s); !next.Is("(") {
				s.pushed = append(s.pushed, run{tokens: []Token{next}})
				return t
			}
			args = p.arguments(s, t, m)
		}
		expansion := p.substitute(t, m, args)
		expansion[len(expansion)-1].ends = m
		slices.Reverse(expansion)
		s.pushed = append(s.pushed, expansion...)
		m.expanding = true
	}
}

func (p *preprocessor) count(pos diag.Pos) {
	p.Meter.Tick()
	if p.produced++; p.produced > maxTokens {
		diag.Fail(pos, "the file and its macros expand to more than %d tokens", maxTokens)
	}
}

func (p *preprocessor) expandAll(tokens []Token) []Token {
	s := streamOf(tokens)
	out := collect(func() Token { return p.expandNext(s) }, len(tokens)+1)
	return out[:len(out)-1]
}

// collect takes tokens up to and including EOF. It grows by blocks, since the copies that append
// leaves behind would take a gigabyte before the limit on tokens is reached.
func collect(next func() Token, expected int) []Token {
	const largestBlock = 1 << 16
	var full [][]Token
	for block := make([]Token, 0, expected); ; {
		if len(block) == cap(block) {
			full, block = append(full, block), make([]Token, 0, min(2*len(block)+1, largestBlock))
		}
		if block = append(block, next()); block[len(block)-1].Kind != EOF {
			continue
		}
		if full == nil {
			return block
		}
		return slices.Concat(append(full, block)...)
	}
}

// arguments reads a macro's arguments, after the opening parenthesis.
func (p *preprocessor) arguments(s *stream, use Token, m *macro) [][]Token {
	args := [][]Token{nil}
	for depth := 0; ; {
		t := p.read(s)
		switch {
		case t.Kind == EOF:
			diag.Fail(use.Pos, "the arguments of %s are never closed", use.Text)
		case t.Is("("):
			if depth++; depth > diag.MaxNesting {
				diag.Fail(t.Pos, "nesting is deeper than %d levels", diag.MaxNesting)
			}
		case t.Is(")"):
			depth--
		case t.Is(",") && depth == 0 && (!m.variadic || len(args) < len(m.params)):
			args = append(args, nil)
			continue
		}
		if depth < 0 {
			break
		}
		args[len(args)-1] = append(args[len(args)-1], t)
	}
	if m.variadic && len(args) == len(m.params)-1 {
		args = append(args, nil)
	}
	if len(args) != len(m.params) && (len(m.params) > 0 || len(args) > 1 || args[0] != nil) {
		diag.Fail(use.Pos, "the macro %s takes %d arguments, not %d", use.Text, len(m.params), len(args))
	}
	return args
}

func (p *preprocessor) substitute(use Token, m *macro, args [][]Token) []run {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(use.Pos, "macros nest deeper than %d levels", diag.MaxNesting)
	}
	defer func() { p.depth-- }()
	out := []run{{}}
	expanded := make([]bool, len(args))
	for _, t := range m.body {
		if t.Is("#") || t.Is("##") {
			diag.Fail(use.Pos, "the macro %s uses the operator %s, which is not supported", use.Text, t.Text)
		}
		i := slices.Index(m.params, t.Text)
		if i < 0 || t.Kind != Name {
			t.Pos = use.Pos
			out[len(out)-1].tokens = append(out[len(out)-1].tokens, t)
			continue
		}
		if !expanded[i] {
			args[i], expanded[i] = p.expandAll(args[i]), true
		}
		out = append(out, run{tokens: args[i]}, run{})
	}
	return out
}
