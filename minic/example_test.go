package minic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelc/modelc/minic"
	"github.com/modelc/modelc/pdl"
)

// A unit prints as .pdl text, and compiles to a model.
func ExampleLower() {
	ctx := context.Background()
	unit, err := minic.Lower(ctx, "drain.c", []byte("int n = 3; void drain(void) { while (n > 0) n = 0; }"), minic.Options{})
	if err != nil {
		log.Fatal(err)
	}
	compiled, err := pdl.Compile(ctx, unit, pdl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(compiled.Model.Name, "\n", unit)
	// Output:
	// drain
	// pdl 1;
	// var n : i32 := 3;
	//
	// program drain {
	//   ((n > 0)?;
	//     n := 0)*;
	//   (¬(n > 0))?
	// }
}
