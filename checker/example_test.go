package checker_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
)

// Load a contract, check it within a time limit, and tell the counterexample in its own terms.
func ExampleCheck() {
	const contract = `//@ property low: AG stock < 2
unsigned char stock;
void add(void) { if (stock < 2) stock++; }
`
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	source, err := frontend.Load(ctx, "shop.c", []byte(contract), frontend.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := checker.Check(ctx, source.Model, checker.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for i, result := range report.Results {
		fmt.Println(source.Model.Properties[i].Name, result.Verdict)
		if result.Verdict == checker.Fails {
			evidence, err := source.Explain(ctx, i, result.Trace, frontend.ExplainOptions{})
			if err != nil {
				log.Fatal(err)
			}
			fmt.Print(evidence)
		}
	}
	// Output:
	// safe holds
	// low fails
	// start  stock = 0
	//     1  add()
	//        line 3: void add(void) { if (stock < 2) stock++; }  => stock = 1
	//     2  add()
	//        line 3: void add(void) { if (stock < 2) stock++; }  => stock = 2
}

// The emitted text is read back and checked again. A real checker, such as "nusmv", is named in the same way.
func ExampleCrosscheck() {
	ctx := context.Background()
	source, err := frontend.Load(ctx, "latch.c", []byte("_Bool on; void set(void) { on = 1; }"), frontend.Options{Properties: []string{"AG EF on"}})
	if err != nil {
		log.Fatal(err)
	}
	report, err := checker.Crosscheck(ctx, source.Model, checker.CrossOptions{With: []string{"smv", "ispl"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, answer := range report.Comparisons[0].Answers {
		fmt.Println(answer.Judge, answer.Verdict)
	}
	// Output:
	// auto holds
	// smv holds
	// ispl holds
}
