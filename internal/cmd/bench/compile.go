package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelc/modelc/internal/random"
)

func compileSpeed(b bench) error {
	shapes := []struct {
		name string
		text func(statements int) string
	}{
		{"random functions", func(n int) string { return random.C(1, n).Text }},
		{"one long main", longMain},
	}
	fmt.Println("| program | statements | modelc | peak memory | gcc -O0 -S | modelc / gcc | growth |\n|---|---|---|---|---|---|---|")
	for _, shape := range shapes {
		var smaller cost
		for _, statements := range []int{10_000, 100_000} {
			source := filepath.Join(b.folder, "large.c")
			if err := os.WriteFile(source, []byte(shape.text(statements)), 0o600); err != nil {
				return err
			}
			ours, err := b.mustMeasure(b.modelc, "emit", source, "-o", source+".smv")
			if err != nil {
				return err
			}
			theirs, err := b.mustMeasure("gcc", "-O0", "-S", "-w", source, "-o", source+".s")
			if err != nil {
				return err
			}
			growth := ""
			if smaller.time > 0 {
				growth = fmt.Sprintf("%.1f", ours.time.Seconds()/smaller.time.Seconds())
			}
			fmt.Printf("| %s | %d | %.2f s | %d MB | %.2f s | %.2f | %s |\n",
				shape.name, statements, ours.time.Seconds(), ours.megabytes, theirs.time.Seconds(), ours.time.Seconds()/theirs.time.Seconds(), growth)
			smaller = ours
		}
	}
	return nil
}

// longMain returns plain assignments and branches over 50 variables, all in one function.
func longMain(statements int) string {
	const variables = 50
	r := random.New(1)
	var text strings.Builder
	for i := range variables {
		fmt.Fprintf(&text, "int v%d = %[1]d;\n", i)
	}
	text.WriteString("int main(void) {\n")
	for i := 0; i < statements; i++ {
		if r.OneIn(5) {
			fmt.Fprintf(&text, "if (v%d < %d) ", r.IntN(variables), r.IntN(1000))
			i++
		}
		fmt.Fprintf(&text, "v%d = v%d %s v%d + %d;\n", r.IntN(variables), r.IntN(variables), random.Pick(r, "+", "-", "^", "*"), r.IntN(variables), r.IntN(1000))
	}
	return text.String() + "return 0;\n}\n"
}
