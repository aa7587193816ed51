package random

import (
	"fmt"
	"strings"
)

// text returns a formula over some names, with temporal operators if isTemporal.
func (r Source) text(depth int, isTemporal bool, names []string) string {
	operand := func() string { return r.text(r.IntN(depth), isTemporal, names) }
	switch {
	case depth == 0:
		return Pick(r, "", "!") + Pick(r, names...)
	case !isTemporal || r.OneIn(3):
		return "(" + operand() + Pick(r, " & ", " | ", " <-> ") + operand() + ")"
	case r.OneIn(5):
		return "(" + operand() + Pick(r, " U ", " R ") + operand() + ")"
	}
	return "(" + Pick(r, "X ", "F ", "G ", "G F ", "F G ") + operand() + ")"
}

// SRML returns a game over so many variables, at least two, with properties about its equilibria.
func SRML(seed, variables int) string {
	r, names := New(seed), []string(nil)
	for i := range variables {
		names = append(names, fmt.Sprint("x", i))
	}
	var text strings.Builder
	for rest := names; len(rest) > 0; {
		own := rest[:min(1+r.IntN(2), len(rest))]
		if len(own) == variables && !r.OneIn(8) {
			own = own[:1]
		}
		rest = rest[len(own):]
		fmt.Fprintf(&text, "module m%s controls %s\n", own[0], strings.Join(own, ", "))
		if r.OneIn(2) {
			for _, section := range []string{"init", "update"} {
				text.WriteString(section + "\n")
				for range 1 + r.IntN(3) {
					fmt.Fprintf(&text, "  :: %s ~> %s' := %s;\n", Pick(r, "true", r.text(r.IntN(2), false, names)), Pick(r, own...), Pick(r, "true", "false", r.text(0, false, own), r.text(r.IntN(2), false, names)))
				}
			}
		}
		fmt.Fprintf(&text, "goal :: %s;\n", r.text(1+r.IntN(3), true, names))
	}
	fmt.Fprintf(&text, "property :: enash(true);\nproperty :: %s;\n", r.text(1+r.IntN(2), true, names))
	return text.String()
}
