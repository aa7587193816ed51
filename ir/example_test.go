package ir_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/ir"
)

// A front end of one's own builds a model, which every engine and target then takes.
func ExampleNew() {
	m := ir.New("counter")
	b := m.Builder()
	n, tick := m.AddVar("", "n", ir.Word(2, false)), m.AddChoice("", "tick", ir.Bool())
	n.Init = b.Int(0)
	n.Next = b.Ite(tick.Expr(), b.Fit(n.Type, b.Binary(ir.OpAdd, n.Expr(), b.Int(1))), n.Expr())
	low := ir.NewAtom(b.Less(n.Expr(), b.Int(2)))
	m.Properties = []ir.Property{{Name: "low", Formula: ir.NewFormula(ir.All, ir.NewFormula(ir.Always, low))}}

	report, err := checker.Check(context.Background(), m, checker.Options{Engine: "explicit"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Results[0].Verdict, report.Results[0].Trace.States)
	// Output: fails [[0] [1] [2]]
}
