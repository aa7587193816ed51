package ir_test

import (
	"strings"
	"testing"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

func TestTextReadsBack(t *testing.T) {
	for seed := range random.Seeds(200) {
		m := random.Model(seed)
		if seed%4 == 1 {
			m = random.Game(seed)
		} else if seed%4 == 0 {
			source, err := frontend.Load(t.Context(), "a b.pdl", []byte(random.Contract(seed)), frontend.Options{})
			if err != nil {
				t.Fatal(err)
			}
			m = source.Model
		}
		if again, err := ir.Parse("m.ir", []byte(m.String())); err != nil || again.String() != m.String() {
			t.Fatalf("seed %d: %v\n%s\n%s", seed, err, m, again)
		}
	}
}

func TestAgentsReadBack(t *testing.T) {
	const text = "ir 1;\nmodel game;\nagent \"é b\";\nvar x : u2;\nchoice move : 0..2 by \"é b\";\nnext x = move;\nlegal less(move, x) by \"é b\";\n"
	if m, err := ir.Parse("m.ir", []byte(text)); err != nil || m.String() != text {
		t.Errorf("%v\n%s", err, m)
	}
}

func TestBadTextIsRefused(t *testing.T) {
	const start = "ir 1; var x : u8; var b : bool; choice c : bool;\n"
	for text, want := range map[string]string{
		"":                                 "expected 'ir 1;'",
		"ir 2;":                            "has format 2, but",
		"model m;":                         "must start with 'ir 1;'",
		start + "next x = add(x, 1);":      "2:10: this may lie outside the type u8",
		start + "next b = and(b, x);":      "2:17: expected a value of type bool",
		start + "next x = y;":              "2:10: unknown variable y",
		start + "next x = u8(x, x);":       "u8 takes 1 operands, not 2",
		start + "init x = x;":              "must be a constant",
		start + "initially c;":             "reads a choice",
		start + "property p = G(atom(b));": "is not a state formula",
		start + "property p = diamond(0, atom(b));":   "there is no probe 0",
		start + "var x : bool;":                       "declared twice",
		start + "next x = ;":                          `2:10: unexpected ";"`,
		start + "fair " + strings.Repeat("not(", 2e3): "nesting is deeper",
	} {
		if _, err := ir.Parse("m.ir", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100q: got %v, want %q", text, err, want)
		}
	}
}
