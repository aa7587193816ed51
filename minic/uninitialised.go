package minic

// A local without a value gets any value. To keep models small, that step is dropped for a scalar
// that every path from there writes before it reads.

import (
	"slices"

	"github.com/modelc/modelc/internal/flow"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
)

// A guess is a statement that gives a scalar local any value.
type guess struct {
	stmt   *syntax.Stmt
	object *cc.Object
}

func (f *function) guess(o *cc.Object) {
	stmts := f.forget(f.whole(f.variables[o]))
	if o.Type.Kind == cc.Integer && !o.AddressTaken {
		f.guesses = append(f.guesses, guess{stmts[0], o})
	}
}

// A usage says what one step does with scalar variables, by their keys.
type usage struct {
	reads  []string
	writes string
	ends   bool // it can be the end of main
	seenBy *guess
}

func (f *function) dropUnusedGuesses() {
	if len(f.guesses) == 0 {
		return
	}
	exiting := map[string]bool{}
	if f.c.Name == "main" {
		for _, call := range f.c.Calls {
			exiting[call.Function.Name] = f.functions[call.Function].mayExit
		}
	}
	nodes := map[*syntax.Stmt]*flow.Node{}
	usages := map[*flow.Node]*usage{}
	for _, n := range flow.Build(f.program.Body, f.c.End).Nodes {
		s := n.Stmt
		nodes[s], usages[n] = n, usageOf(s)
		usages[n].ends = f.c.Name == "main" && (s.Kind == syntax.Return || s.Kind == syntax.Exit || s.Kind == syntax.Call && exiting[s.Name])
	}
	unused := map[*syntax.Stmt]bool{}
	for i, g := range f.guesses {
		unused[g.stmt] = nodes[g.stmt] == nil || !f.isRead(&f.guesses[i], nodes[g.stmt], usages)
	}
	f.program.Body.Walk(func(s *syntax.Stmt) {
		s.Body = slices.DeleteFunc(s.Body, func(inner *syntax.Stmt) bool { return unused[inner] })
	})
}

// isRead reports whether some path from a guess reads its value.
func (f *function) isRead(g *guess, start *flow.Node, usages map[*flow.Node]*usage) bool {
	key, _ := g.stmt.Target.Path()
	for work := slices.Clone(start.Next); len(work) > 0; {
		f.meter.Tick()
		n := work[len(work)-1]
		work = work[:len(work)-1]
		switch use := usages[n]; {
		case use.seenBy == g:
		case slices.Contains(use.reads, key) || use.ends && g.object.Outermost:
			return true
		case use.writes != key:
			use.seenBy, work = g, append(work, n.Next...)
		}
	}
	return false
}

func usageOf(s *syntax.Stmt) *usage {
	use := &usage{}
	var read func(*syntax.Expr)
	read = func(e *syntax.Expr) {
		inner := e.Args
		if e.IsPlace() {
			var key string
			key, inner = e.Path()
			use.reads = append(use.reads, key)
		}
		for _, arg := range inner {
			read(arg)
		}
	}
	for i, e := range s.Exprs() {
		if i > 0 || s.Target == nil {
			read(e)
			continue
		}
		var indices []*syntax.Expr
		use.writes, indices = e.Path()
		for _, index := range indices {
			read(index)
		}
	}
	return use
}
