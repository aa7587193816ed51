// Package wcgs reads wallet games, which docs/wallets.md describes. It lowers them without listing states or joint moves.
package wcgs

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Game is a model that has no properties yet, with the scope in which to compile them.
type Game struct {
	Model      *ir.Model
	Scope      *semantics.Scope
	Properties []*syntax.Property
	Warnings   []string

	b       *ir.Builder
	names   map[string]*entity
	enums   map[*name]*ir.Type // by their first symbol
	players []*player
	context
	active   []*player           // those that have an action
	playerOf map[*ir.Var]*player // by wallet
	// turns says, for each turn of a step in any order, whether each active player runs then.
	turns [][]*ir.Expr
}

// An entity is what a declaration made.
type entity struct {
	*declaration
	constant *ir.Expr // of a constant or a symbol, and the condition of a label
	indices  ir.Interval
	cells    []*ir.Var // of a variable, and the wallets of agents
	players  []*player
}

// A context says what an expression may name.
type context struct {
	before       int // the order of the first declaration that is not visible yet
	self         *player
	params       map[string]*ir.Expr
	inBlock      bool
	constantOnly bool
}

// Read panics with a *diag.Error, for limit.Catch. The defines replace the values of constants.
func Read(source *diag.File, defines map[string]string, meter *limit.Meter) *Game {
	f, m := parse(source, meter), ir.New(diag.Stem(source.Name))
	g := &Game{Model: m, Scope: semantics.NewScope(m, meter), Properties: f.properties, b: m.Builder(), names: map[string]*entity{}, enums: map[*name]*ir.Type{}, playerOf: map[*ir.Var]*player{}}
	s := g.Scope
	s.Read, s.Strict, s.TriesEmpty, s.CheckBinding = g.read, true, true, g.refuseTaken // and it is total, since all can idle
	g.declareNames(f)
	g.checkDefines(source.Name, defines)
	// The wallets' type depends on all the money there is, so it comes first.
	money, wallets := ir.Int{}, map[*entity][]ir.Int{}
	for _, d := range f.declarations {
		switch e := g.enter(d); d.kind {
		case constantKind:
			e.constant = g.constantOf(d, defines)
		case agentKind:
			wallets[e] = g.startingWallets(e, &money)
		}
	}
	if len(wallets) == 0 {
		panic(diag.Errorf(f.start, "the game has no agent").WithHint("declare one, as in: agent alice wallet 10;"))
	}
	purse := ir.Range(ir.Interval{Hi: money})
	for _, d := range f.declarations {
		switch e := g.enter(d); d.kind {
		case agentKind:
			g.addAgents(e, wallets[e], purse)
		case variableKind:
			g.addVariables(e)
		case labelKind:
			e.constant = g.condition(d.value)
			m.Defines = append(m.Defines, ir.Define{Name: d.text, Expr: e.constant})
		}
	}
	g.addMoves(f.actions)
	g.addStep(f)
	g.context = context{before: math.MaxInt}
	return g
}

func (g *Game) enter(d *declaration) *entity {
	g.context = context{before: d.order, constantOnly: d.kind != labelKind}
	return g.names[d.text]
}

// declareNames takes the global names in the order of the file.
func (g *Game) declareNames(f *file) {
	var all []*entity
	addSymbols := func(t typeName, order int) {
		var symbols []string
		listed := map[string]bool{}
		for _, symbol := range t.symbols {
			if listed[symbol.text] {
				diag.Fail(symbol.pos, "this enumeration has %s twice", symbol.text)
			}
			symbols, listed[symbol.text] = append(symbols, symbol.text), true
		}
		enum := ir.Enum(symbols...)
		for i, symbol := range t.symbols {
			// A symbol can be used in the declaration that makes it.
			all = append(all, &entity{declaration: &declaration{name: symbol, kind: symbolKind, order: order - 1}, constant: g.b.Const(enum, num.Of(int64(i)))})
			g.enums[&t.symbols[0]] = enum
		}
	}
	for _, d := range f.declarations {
		all = append(all, &entity{declaration: d})
		addSymbols(d.typ, d.order)
	}
	for _, a := range f.actions {
		for _, param := range a.params {
			addSymbols(param.typ, a.order)
		}
	}
	slices.SortStableFunc(all, func(a, b *entity) int { return a.order - b.order })
	for _, e := range all {
		switch first := g.names[e.text]; {
		case first == nil:
			g.names[e.text] = e
		case first.kind != symbolKind || e.kind != symbolKind:
			diag.Fail(e.pos, "%s is already declared, on line %d", e.text, first.pos.Line())
		}
	}
}

func (g *Game) refuseTaken(text string, pos diag.Pos) {
	if e := g.names[text]; e != nil && e.order < g.before || g.params[text] != nil || g.Scope.IsBound(text) {
		diag.Fail(pos, "the name %s is already in use here", text)
	}
}

func (g *Game) checkDefines(file string, defines map[string]string) {
	constants := maps.Clone(g.names)
	maps.DeleteFunc(constants, func(_ string, e *entity) bool { return e.kind != constantKind })
	for _, text := range slices.Sorted(maps.Keys(defines)) {
		if constants[text] == nil {
			panic(diag.Errorf(diag.Pos{}, "%s: -D %s: the game has no such constant", file, text).Suggest(text, maps.Keys(constants)))
		}
	}
}

func (g *Game) constantOf(d *declaration, defines map[string]string) *ir.Expr {
	const longest = 200 // digits
	value := g.Scope.Constant(d.value, "a constant")
	if text, isDefined := defines[d.text]; isDefined {
		digits, isNegative := strings.CutPrefix(text, "-")
		if digits == "" || len(digits) > longest || strings.Trim(digits, "0123456789") != "" {
			diag.Fail(d.pos, "-D %s=%s: the value of a constant is a decimal integer", d.text, text)
		}
		if value, _ = num.Parse(digits, 10); isNegative {
			value = value.Neg()
		}
	}
	return g.b.Const(nil, value)
}

func (g *Game) interval(s *span) ir.Interval {
	values := g.Scope.Range(s.lo, s.hi)
	if width, _ := values.Bits(); values.IsEmpty() || width > 64 {
		diag.Fail(s.lo.Pos, "the range %s is empty or does not fit in 64 bits", values)
	}
	return values
}

// eachCell calls add once for a scalar, or for each member of an array.
func (g *Game) eachCell(e *entity, add func()) {
	if e.dim == nil {
		add()
		return
	}
	e.indices = g.interval(e.dim)
	g.Scope.Each(e.dim.variable.text, e.indices, e.dim.lo.Pos, func(ir.Int) { add() })
}

func (e *entity) cellName(i int) string {
	if e.dim == nil {
		return e.text
	}
	return e.text + "[" + e.indices.Lo.Add(num.Of(int64(i))).String() + "]"
}

func (g *Game) startingWallets(e *entity, money *ir.Int) (wallets []ir.Int) {
	g.eachCell(e, func() {
		amount := g.compile(e.value, g.Scope.Integer).Value()
		if *money = money.Add(amount); amount.Sign() < 0 {
			diag.Fail(e.value.Pos, "the wallet of %s would start at %s, but a wallet is never negative", e.cellName(len(wallets)), amount)
		}
		if money.BitLen() > 64 {
			diag.Fail(e.value.Pos, "the money of all agents together does not fit in 64 bits")
		}
		wallets = append(wallets, amount)
	})
	return wallets
}

func (g *Game) addAgents(e *entity, wallets []ir.Int, purse *ir.Type) {
	for i, amount := range wallets {
		agent := &ir.Agent{Name: e.cellName(i), Legal: g.b.Bool(true)}
		p := &player{Agent: agent, wallet: g.Model.AddVar("", "wallet("+agent.Name+")", purse)}
		p.wallet.Pos, p.wallet.Init = e.pos, g.b.Const(nil, amount)
		e.cells, e.players, g.players = append(e.cells, p.wallet), append(e.players, p), append(g.players, p)
		g.Model.Agents, g.Scope.Agents[agent.Name] = append(g.Model.Agents, agent), []*ir.Agent{agent}
		if g.playerOf[p.wallet] = p; e.dim != nil {
			g.Scope.Agents[e.text] = append(g.Scope.Agents[e.text], agent)
		}
	}
}

func (g *Game) typeOf(t typeName) *ir.Type {
	switch {
	case t.values != nil:
		return ir.Range(g.interval(t.values))
	case t.symbols != nil:
		return g.enums[&t.symbols[0]]
	}
	return ir.Bool()
}

func (g *Game) addVariables(e *entity) {
	g.eachCell(e, func() {
		v := g.Model.AddVar("", e.cellName(len(e.cells)), g.typeOf(e.typ))
		start := g.convert(e.value, v.Type)
		if !start.Fault.IsFalse() {
			diag.Fail(e.value.Pos, "%s would start outside its type, %s", v.Name, v.Type)
		}
		v.Pos, v.Init, e.cells = e.pos, start.Expr, append(e.cells, v)
	})
}
