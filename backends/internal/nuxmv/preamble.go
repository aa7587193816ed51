package nuxmv

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// preamble tells a reader what is needed to add a property.
func (w *writer) preamble(source *ir.Model) {
	note := func(lines ...string) {
		for _, line := range lines {
			w.comment("", line)
			w.put("\n")
		}
	}
	note("Model " + source.Name + ". Add properties at the end, in MODULE main.")
	if slices.ContainsFunc(source.Vars, func(v *ir.Var) bool { return len(v.Sites) > 0 }) {
		note("Each function is a module. Its counter, program, names the statement that runs next, by its",
			"words and its line. A caller waits until the callee's counter is idle again.",
			"Where a module defines at, that is its counter, or idle if nothing has called it.")
	}
	if slices.ContainsFunc(source.Vars, func(v *ir.Var) bool { return formOf(v.Type) != plain }) {
		note("Words wrap, and mix only with words of their own type: 5 is 0ud8_5 or 0sd8_5.",
			"A word is narrower than its declared type where its reachable values allow that.")
	}
	if source.Atomic != nil {
		note(w.guardAdvice(source.Atomic)...)
	} else if len(source.Fairness) > 0 {
		note("JUSTICE rules out runs, such as those that fail an assumption. INVARSPEC ignores it: write AG.")
	}
	if len(w.renamed) > 0 {
		note("Renamed:")
	}
	for _, pair := range w.renamed {
		note("  " + pair[0] + " is " + pair[1])
	}
}

func (w *writer) guardAdvice(atomic *ir.Atomic) []string {
	text := func(e *ir.Expr) string {
		defer func(out []byte) { w.out = out }(w.out)
		w.out = nil
		w.condition(e, conjunction+1)
		return string(w.out)
	}
	idle := text(w.model.Fairness[0])
	advice := strings.Split(strings.ReplaceAll(`One call takes many steps, so guard a property to see only the states between calls:
  AG p      is  AG (IDLE -> p)
  EF p      is  EF (IDLE & p)
  E[p U q]  is  E [ (IDLE -> p) U (IDLE & q) ]
  X p       is  X (!IDLE U (IDLE & p))`, "IDLE", idle), "\n")
	if len(atomic.Probes) > 0 {
		advice = append(advice, "The programs of the modalities can start between calls too. Keep a property off their runs,",
			"as those below do: with M for being in one, LTL p is (G !M) -> p, and AF p is AF (p | M).")
	}
	for _, probe := range atomic.Probes {
		advice = append(advice, "  "+text(w.copyOf(probe.Inside))+" runs "+probe.Name)
	}
	if atomic.Rest != nil {
		advice = append(advice, text(w.copyOf(atomic.Rest.Inside))+" repeats a state. It counts only where no call can return.")
	}
	return advice
}

// copyOf finds a condition of the source in the model that is being written, which has the same variables.
func (w *writer) copyOf(e *ir.Expr) *ir.Expr {
	s := subst.New(w.model.Builder())
	for _, v := range ir.Support(e) {
		s.Bind(v.Expr(), w.model.Vars[v.Index()].Expr())
	}
	return s.Apply(e)
}
