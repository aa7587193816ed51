package golden_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelc/modelc/golden"
)

// A project's own tests can hold its emitted models against their sources.
func ExampleCheck() {
	result, err := golden.Check(context.Background(), "testdata/token.smv", golden.Options{Root: ".."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("diff: %q\n", result.Diff)
	// Output: diff: ""
}
