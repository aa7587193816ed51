package random

import (
	"fmt"
	"strings"
)

// Wallets returns a small wallet game, whose moves may be too dear or revert, with properties in Wallet ATL and beyond.
func Wallets(seed int) string {
	r := New(seed)
	agents := []string{"a[1]", "a[2]", "c"}
	condition := func() string {
		return Pick(r, "open", "!open", fmt.Sprint("n = ", r.IntN(3)), fmt.Sprint("wallet(", Pick(r, agents...), ") ", Pick(r, "> ", "= ", "< "), r.IntN(3)))
	}
	effect := func() string {
		return Pick(r, "open := !open;", "n := n + 1;", "n := n - 1;", "require "+condition()+";", "if plays(c.settle) { n := 0; }",
			fmt.Sprintf("pay %d from %s to %s;", 1+r.IntN(2), Pick(r, agents...), Pick(r, agents...)))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "agent a[1..2] wallet %d;\nagent c wallet %d;\nvar open : bool = true;\nvar n : 0..2 = 0;\norder %s;\n", 1+r.IntN(2), r.IntN(2), Pick(r, "fixed", "any"))
	fmt.Fprintf(&text, "action c.settle when %s { %s %s }\n", Pick(r, "true", condition()), effect(), effect())
	fmt.Fprintf(&text, "action a[i].bid(x : 0..2) pays x to c when %s { %s }\n", Pick(r, "true", condition()), effect())
	if r.OneIn(2) {
		fmt.Fprintf(&text, "action a[i].leave when %s { pay 1 from c to self; %s }\n", condition(), effect())
	}
	if r.OneIn(3) {
		fmt.Fprintf(&text, "tick { %s }\n", effect())
	}
	coalition := func() string {
		return "<<" + Pick(r, "a", "a[1]", "c", "a[2], c", "a, c") + Pick(r, "", fmt.Sprint(" : wallet(", Pick(r, agents...), ") >= ", r.IntN(3))) + ">> "
	}
	simple := func(operand string) string {
		return Pick(r, "X "+operand, "F "+operand, "G "+operand, "("+condition()+" U "+operand+")", "("+condition()+" R "+operand+")")
	}
	for i, formula := range []string{
		coalition() + simple(condition()),
		coalition() + simple(coalition()+simple(condition())),
		Pick(r, "AG ", "EF ", "EX ") + coalition() + simple(condition()),
		coalition() + r.text(2, true, []string{"(" + condition() + ")", "(" + condition() + ")"}),
	} {
		fmt.Fprintf(&text, "property p%d : %s;\n", i, formula)
	}
	return text.String()
}
