package automata

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// A lasso gives each position a bit for each variable.
type lasso struct {
	letters []int
	loop    int
}

func (l lasso) after(position int) int {
	if position+1 == len(l.letters) {
		return l.loop
	}
	return position + 1
}

// holds evaluates a formula directly.
func (l lasso) holds(f *ir.Formula, at int) bool {
	arg := func(i, position int) bool { return l.holds(f.Args()[i], position) }
	until := func(stays, ends func(int) bool) bool {
		for position, steps := at, 0; steps < len(l.letters); position, steps = l.after(position), steps+1 {
			if ends(position) || !stays(position) {
				return ends(position)
			}
		}
		return false
	}
	is := func(i int, value bool) func(int) bool { return func(p int) bool { return arg(i, p) == value } }
	always := func(int) bool { return true }
	switch f.Op() {
	case ir.Atom:
		return l.satisfies(f.Condition(), at)
	case ir.Not:
		return !arg(0, at)
	case ir.And:
		return arg(0, at) && arg(1, at)
	case ir.Or:
		return arg(0, at) || arg(1, at)
	case ir.Implies:
		return !arg(0, at) || arg(1, at)
	case ir.Iff:
		return arg(0, at) == arg(1, at)
	case ir.Next:
		return arg(0, l.after(at))
	case ir.Eventually:
		return until(always, is(0, true))
	case ir.Always:
		return !until(always, is(0, false))
	case ir.Until:
		return until(is(0, true), is(1, true))
	}
	return !until(is(0, false), is(1, false))
}

func (l lasso) satisfies(e *ir.Expr, at int) bool {
	switch args := e.Args(); e.Op() {
	case ir.OpVar:
		return l.letters[at]>>e.Var().Index()&1 == 1
	case ir.OpNot:
		return !l.satisfies(args[0], at)
	}
	return e.IsTrue()
}

func (l lasso) isAccepted(a *Automaton) bool { return a.Accepts(len(l.letters), l.loop, l.holds) }

const variables = 3

func randomCase(seed int) (*ir.Formula, []lasso) {
	m, r := ir.New("random"), random.New(seed)
	for i := range variables {
		m.AddVar("", fmt.Sprint("p", i), ir.Bool())
	}
	f := r.Path(2+seed%3, func() *ir.Formula { return ir.NewAtom(random.Pick(r, m.Vars...).Expr()) })
	lassos := make([]lasso, 30)
	for i := range lassos {
		for range 1 + r.IntN(6) {
			lassos[i].letters = append(lassos[i].letters, r.IntN(1<<variables))
		}
		lassos[i].loop = r.IntN(len(lassos[i].letters))
	}
	return f, lassos
}

func TestAutomataAgreeWithDirectEvaluation(t *testing.T) {
	for seed := range random.Seeds(1000) {
		f, lassos := randomCase(seed)
		library := NewLibrary(limit.NewMeter(t.Context(), 0))
		whole, cases := library.Of(f), library.Cases(f)
		for _, l := range lassos {
			inSomeCase := slices.ContainsFunc(cases, func(all []*Automaton) bool {
				return !slices.ContainsFunc(all, func(a *Automaton) bool { return !l.isAccepted(a) })
			})
			if want := l.holds(f, 0); l.isAccepted(whole) != want || l.isAccepted(whole.Complement()) == want || inSomeCase != want {
				t.Fatalf("seed %d: %s is %v on %v", seed, forSpot(f), want, l)
			}
		}
	}
}

func forSpot(f *ir.Formula) string {
	signs := map[ir.Connective]string{ir.Not: "!", ir.And: "&", ir.Or: "|", ir.Implies: "->", ir.Iff: "<->"}
	sign := cmp.Or(signs[f.Op()], f.Op().String())
	switch args := f.Args(); len(args) {
	case 0:
		return f.Condition().Var().Name
	case 1:
		return sign + "(" + forSpot(args[0]) + ")"
	default:
		return "(" + forSpot(args[0]) + ") " + sign + " (" + forSpot(args[1]) + ")"
	}
}

func (l lasso) forSpot() string {
	var steps []string
	for _, letter := range l.letters {
		var literals []string
		for i := range variables {
			literals = append(literals, fmt.Sprint([]string{"!", ""}[letter>>i&1], "p", i))
		}
		steps = append(steps, strings.Join(literals, "&"))
	}
	return strings.Join(append(steps[:l.loop:l.loop], "cycle{"+strings.Join(steps[l.loop:], ";")+"}"), ";")
}

func TestAutomataAgreeWithSpot(t *testing.T) {
	if _, err := exec.LookPath("ltlfilt"); err != nil {
		t.Skip("Spot's ltlfilt is not on the PATH")
	}
	for seed := range random.Seeds(200) {
		f, lassos := randomCase(seed)
		a := NewLibrary(limit.NewMeter(t.Context(), 0)).Of(f)
		// The filter passes the formula only if Spot agrees on every word.
		args := []string{"-f", forSpot(f)}
		for _, l := range lassos {
			args = append(args, map[bool]string{true: "--accept-word=", false: "--reject-word="}[l.isAccepted(a)]+l.forSpot())
		}
		if out, err := exec.CommandContext(t.Context(), "ltlfilt", args...).CombinedOutput(); err != nil {
			t.Fatalf("seed %d: %v: %s\n%q", seed, err, out, args)
		}
	}
}
