package random

import (
	"fmt"
	"strings"
)

// SMV returns a model as people write them, with what modelc never emits: parameters, processes, arrays, sets, INVAR and TRANS.
// Its properties are p1, p2 and so on.
func SMV(seed int) string {
	r := New(seed)
	atom := func() string {
		return "(" + Pick(r, "a.on", "b.on", "flags[0]", "flags[n mod 2]", "mode = idle", "mode in {busy, 3}", "isLow",
			fmt.Sprint("n ", Pick(r, "= ", "< ", "!= "), r.IntN(4)), "a.k + b.k > n", "a.k - 2 * b.k < 0", "(a.k - 2) / 2 = 0",
			fmt.Sprint("w > 0ud3_", r.IntN(8)), "bool(w[1:1])", "signed(w) < 0sd3_1", "count(a.on, b.on, flags[1]) = 2") + ")"
	}
	condition := func() string {
		return Pick(r, atom(), "!"+atom(), "("+atom()+Pick(r, " & ", " | ", " xor ", " -> ")+atom()+")")
	}
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	sometimes := func(n int, format string, args ...any) {
		if r.OneIn(n) {
			line(format, args...)
		}
	}
	kind := Pick(r, "", "", "process ")
	line("MODULE cell(push, other)\nVAR on : boolean; k : 0..2;\nASSIGN init(k) := %s; init(on) := FALSE;", Pick(r, "0", "{0, 2}"))
	line("  next(k) := case push & k < 2 : k + 1; other.on : %s; TRUE : k; esac;", Pick(r, "0", "0..1", "other.k"))
	line("  next(on) := %s;", Pick(r, "push", "!on", "{TRUE, FALSE}", "next(k) = 2", "on xor other.on"))
	if kind != "" {
		sometimes(2, "FAIRNESS running")
	}
	line("MODULE main\nIVAR press : boolean;\nVAR n : 0..3; mode : {idle, busy, 3}; w : unsigned word[3]; flags : array 0..1 of boolean;")
	line("  a : %scell(%s, b); b : %[1]scell(press, a);", kind, condition())
	line("DEFINE isLow := n < 2;\nASSIGN init(n) := %s; init(w) := 0ud3_%d;", Pick(r, "0", "1 union 3"), r.IntN(8))
	line("  next(w) := %s ? %s : w;", condition(), Pick(r, "w + 0ud3_3", "w * w", "w << 1", "w[0:0] :: w[2:1]", "!w"))
	line("  next(mode) := case %s : {idle, busy}; %s : 3; TRUE : mode; esac;", condition(), condition())
	line("  flags[1] := %s; next(flags[0]) := %s;", Pick(r, "a.on | isLow", "n = 3", "mode = busy"), Pick(r, "press", condition()))
	line("%s", Pick(r, "  next(n) := (n + 1) mod 4;", "  next(n) := max(n - 1, a.k);", "TRANS next(n) = n + 1 | press & next(n) = 0", "TRANS next(n) >= n"))
	sometimes(2, "INIT %s", condition())
	sometimes(4, "INVAR %s | %s", condition(), condition())
	sometimes(3, "JUSTICE %s", Pick(r, "press", condition()))
	var ctl, ltl func(depth int) string
	ctl = func(depth int) string {
		if depth == 0 {
			return condition()
		}
		p, q := ctl(depth-1), ctl(r.IntN(depth))
		return Pick(r, Pick(r, "AG ", "AF ", "AX ", "EG ", "EF ", "EX ", "ABF 0..2 ", "EBG 1..2 ")+p, Pick(r, "A", "E")+" ["+p+" U "+q+"]", "(("+p+") -> "+q+")")
	}
	ltl = func(depth int) string {
		if depth == 0 {
			return Pick(r, condition(), condition(), Pick(r, "Y ", "Z ", "O ", "H ")+condition(), "("+condition()+Pick(r, " S ", " T ")+condition()+")")
		}
		p, q := ltl(depth-1), ltl(r.IntN(depth))
		return Pick(r, Pick(r, "G ", "F ", "X ", "G F ", "F [1,2] ")+p, "(("+p+")"+Pick(r, " U ", " V ", " | ")+"("+q+"))")
	}
	line("CTLSPEC NAME p1 := %s\nCTLSPEC NAME p2 := %s\nLTLSPEC NAME p3 := %s", ctl(2), ctl(2), ltl(2))
	line("INVARSPEC NAME p4 := %s | %s", condition(), Pick(r, condition(), "press", "next(n) >= n"))
	return text.String()
}
