package backends_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
)

// Names says what a variable is called in the emitted text. In SMV, next is a keyword.
func ExampleEmit() {
	ctx := context.Background()
	source, err := frontend.Load(ctx, "queue.c", []byte("_Bool next; void turn(void) { next = !next; }"), frontend.Options{})
	if err != nil {
		log.Fatal(err)
	}
	output, err := backends.Emit(ctx, source.Model, backends.Options{Target: "smv"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(output.Files[0].Extension, output.Names["next"], output.Properties)
	// Output: .smv next_1 [safe]
}
