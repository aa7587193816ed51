package frontend_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelc/modelc/frontend"
)

// The name gives the language, and the options stand for the command's flags.
func ExampleLoad() {
	const game = `const N = 1; agent bidder[1..N] wallet 10; agent seller wallet 0;`
	source, err := frontend.Load(context.Background(), "auction.wcgs", []byte(game), frontend.Options{
		Defines: map[string]string{"N": "2"}, Properties: []string{"paid: <<bidder>> F wallet(seller) > 0"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, agent := range source.Model.Agents {
		fmt.Println(agent.Name)
	}
	fmt.Println(source.Model.Properties[0].Name)
	// Output:
	// bidder[1]
	// bidder[2]
	// seller
	// paid
}

// Bad input is an error that starts with its position.
func ExampleLoad_refusal() {
	_, err := frontend.Load(context.Background(), "rate.c", []byte("float rate;\nvoid reset(void) {}"), frontend.Options{})
	fmt.Println(err)
	// Output: rate.c:1:1: floating point is not supported
}
