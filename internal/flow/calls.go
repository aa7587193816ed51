package flow

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

// CalleesFirst sorts functions so that each comes after those that it calls, which eachCall lists.
// It refuses recursion: it panics with a *diag.Error, for limit.Catch.
func CalleesFirst[F comparable](functions []F, name func(F) string, eachCall func(caller F, call func(callee F, pos diag.Pos))) []F {
	var order []F
	var stack []string
	onStack, done := map[F]bool{}, map[F]bool{}
	var visit func(F, diag.Pos)
	visit = func(f F, calledAt diag.Pos) {
		if onStack[f] {
			cycle := append(stack[slices.Index(stack, name(f)):], name(f))
			diag.Fail(calledAt, "recursion is not supported: %s", strings.Join(cycle, " -> "))
		}
		if done[f] {
			return
		}
		stack, onStack[f] = append(stack, name(f)), true
		eachCall(f, visit)
		stack, onStack[f], done[f] = stack[:len(stack)-1], false, true
		order = append(order, f)
	}
	for _, f := range functions {
		visit(f, diag.Pos{})
	}
	return order
}
