package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/modelc/modelc/internal/random"
)

type cost struct {
	time      time.Duration
	megabytes int
}

// measure returns the shortest wall time and the highest peak memory of three runs. GNU time gives the memory.
func measure(folder string, command ...string) (best cost, err error) {
	for run := range 3 {
		start, record := time.Now(), filepath.Join(folder, "memory")
		if out, err := exec.Command("time", append([]string{"-f", "%M", "-o", record}, command...)...).CombinedOutput(); err != nil {
			return best, fmt.Errorf("%s: %w: %s", command[0], err, out)
		}
		if elapsed := time.Since(start); run == 0 || elapsed < best.time {
			best.time = elapsed
		}
		text, err := os.ReadFile(record)
		if err != nil {
			return best, err
		}
		kilobytes, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil {
			return best, err
		}
		best.megabytes = max(best.megabytes, kilobytes/1024)
	}
	return best, nil
}

func compileSpeed(b bench) error {
	folder, modelc := b.folder, b.modelc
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
			source := filepath.Join(folder, "large.c")
			if err := os.WriteFile(source, []byte(shape.text(statements)), 0o600); err != nil {
				return err
			}
			ours, err := measure(folder, modelc, "emit", source, "-o", source+".smv")
			if err != nil {
				return err
			}
			theirs, err := measure(folder, "gcc", "-O0", "-S", "-w", source, "-o", source+".s")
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
