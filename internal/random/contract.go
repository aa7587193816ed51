package random

import (
	"fmt"
	"strings"
)

// Contract returns a small .pdl contract, whose calls may revert, fail, block or loop, with properties of every kind.
func Contract(seed int) string {
	r := New(seed)
	var out strings.Builder
	out.WriteString("var x : u8 := 0;\nvar y : 0..2 := 1;\nvar open : bool := false;\n")
	fmt.Fprintf(&out, "static program helper { %s }\n", r.pdlProgram(1, "x"))
	for _, name := range []string{"f", "g"} {
		fmt.Fprintf(&out, "program %s(n : 0..2) { %s; %s; %s }\n", name, r.pdlProgram(2, "n"), Pick(r, "skip", "helper"), r.pdlProgram(1, "n"))
	}
	for range 3 {
		fmt.Fprintf(&out, "property %s;\n", r.contractCTL(3))
	}
	fmt.Fprintf(&out, "property %s;\n", r.contractLTL(3))
	return out.String()
}

func (r Source) pdlCondition(operand string) string {
	return Pick(r, "open", "!open", "x = "+operand, "y != "+operand, "x < 2", "y > x", "x != 3")
}

func (r Source) pdlProgram(depth int, operand string) string {
	if depth > 0 && !r.OneIn(4) {
		return fmt.Sprintf(Pick(r, "(%s; %s)", "(%s; %s)", "(%s ++ %s)", "(%s)*; %s"), r.pdlProgram(depth-1, operand), r.pdlProgram(depth-1, operand))
	}
	if r.OneIn(3) {
		return fmt.Sprintf(Pick(r, "require(%s)", "require(%s)", "(%s)?", "(%s)?", "assert(%s | open)"), r.pdlCondition(operand))
	}
	return Pick(r, "x := (x + 1) % 4", "x := "+operand, "y := (y + "+operand+") % 3", "y := any", "open := !open", "open := any")
}

func (r Source) contractAtom() string {
	return "(" + Pick(r, r.pdlCondition("1"), r.pdlCondition("2"), "error") + ")"
}

func (r Source) contractCTL(depth int) string {
	if depth == 0 {
		return r.contractAtom()
	}
	modality := Pick(r, "f", "g(1)", "f; g", "(f ++ g)*", "(open)?; f(_)", "x := 3", "helper")
	form := Pick(r, "AX %[1]s", "EX %[1]s", "AF %[1]s", "EF %[1]s", "AG %[1]s", "EG %[1]s", "A[%s U %s]", "E[%s U %s]", "A(%s R %s)", "E(%s R %s)",
		"!%[1]s", "%s -> %s", "["+modality+"] %[1]s", "<"+modality+"> %[1]s", "["+modality+"] %[1]s")
	return "(" + fmt.Sprintf(form, r.contractCTL(r.IntN(depth)), r.contractCTL(r.IntN(depth))) + ")"
}

func (r Source) contractLTL(depth int) string {
	if depth == 0 {
		return r.contractAtom()
	}
	form := Pick(r, "X %[1]s", "F %[1]s", "G %[1]s", "%s U %s", "%s R %s", "!%[1]s", "%s -> %s", "%s & %s")
	return "(" + fmt.Sprintf(form, r.contractLTL(depth-1), r.contractLTL(r.IntN(depth))) + ")"
}
