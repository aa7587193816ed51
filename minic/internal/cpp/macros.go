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

// A stream is tokens to be scanned for macros: those pushed back, last first, and then more.
type stream struct {
	pushed []Token
	more   func() Token
}

func streamOf(tokens []Token) *stream {
	s := &stream{pushed: slices.Clone(tokens), more: func() Token { return Token{} }}
	slices.Reverse(s.pushed)
	return s
}

// read returns the next token unexpanded. A macro's name inside its own expansion is painted for good.
func (p *preprocessor) read(s *stream) Token {
	for len(s.pushed) > 0 {
		t := s.pushed[len(s.pushed)-1]
		s.pushed = s.pushed[:len(s.pushed)-1]
		switch m := p.macros[t.Text]; {
		case t.Kind != macroEnd:
			t.painted = t.painted || t.Kind == Name && m != nil && m.expanding
			return t
		case m != nil:
			m.expanding = false
		}
	}
	return s.more()
}

// expandNext returns the next token that is not a macro.
func (p *preprocessor) expandNext(s *stream) Token {
	for {
		t := p.read(s)
		p.count(t.Pos, 1)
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
				s.pushed = append(s.pushed, next)
				return t
			}
			args = p.arguments(s, t, m)
		}
		expansion := p.substitute(t, m, args)
		slices.Reverse(expansion)
		s.pushed = append(append(s.pushed, Token{Kind: macroEnd, Text: t.Text}), expansion...)
		m.expanding = true
	}
}

func (p *preprocessor) count(pos diag.Pos, tokens int) {
	p.Meter.Tick()
	if p.produced += tokens; p.produced > maxTokens {
		diag.Fail(pos, "the file and its macros expand to more than %d tokens", maxTokens)
	}
}

func (p *preprocessor) expandAll(tokens []Token) []Token {
	var out []Token
	s := streamOf(tokens)
	for t := p.expandNext(s); t.Kind != EOF; t = p.expandNext(s) {
		out = append(out, t)
	}
	return out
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

func (p *preprocessor) substitute(use Token, m *macro, args [][]Token) []Token {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(use.Pos, "macros nest deeper than %d levels", diag.MaxNesting)
	}
	defer func() { p.depth-- }()
	var out []Token
	expanded := make([]bool, len(args))
	for _, t := range m.body {
		if t.Is("#") || t.Is("##") {
			diag.Fail(use.Pos, "the macro %s uses the operator %s, which is not supported", use.Text, t.Text)
		}
		i := slices.Index(m.params, t.Text)
		if i < 0 || t.Kind != Name {
			t.Pos = use.Pos
			out = append(out, t)
			continue
		}
		if !expanded[i] {
			args[i], expanded[i] = p.expandAll(args[i]), true
		}
		if p.produced+len(out)+len(args[i]) > maxTokens {
			p.count(use.Pos, maxTokens)
		}
		out = append(out, args[i]...)
	}
	return out
}
