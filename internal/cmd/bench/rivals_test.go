package main

import (
	"strings"
	"testing"
)

func TestARivalAgreesOnlyWithTheSameVerdicts(t *testing.T) {
	const (
		nusmv = "-- specification AG p  is false\n-- specification EF p IN cell is true\n-- invariant !q  is true\n"
		mcmas = "  Formula number 1: (AG p), is FALSE in the model\n  Formula number 2: (EF p), is TRUE in the model\n"
	)
	for _, c := range []struct {
		rival, output, ours string
		want                bool
	}{
		{"nusmv", nusmv, "holds fails holds", true},
		{"nusmv", nusmv, "fails fails holds", false},
		{"nusmv", nusmv, "unknown fails holds", false},
		{"nusmv", "file model.smv: line 3: syntax error\n", "holds", false},
		{"mcmas", mcmas, "fails holds", true},
		{"mcmas", mcmas, "holds fails", false},
		{"mcmas", mcmas, "fails", false},
	} {
		if got := rivals[c.rival].agrees([]byte(c.output), strings.Fields(c.ours), ""); got != c.want {
			t.Errorf("%s against %q: got %v, want %v", c.rival, c.ours, got, c.want)
		}
	}
}
