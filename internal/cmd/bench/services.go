package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/peer"
)

// serviceSpeed checks compositions with modelc, and both of their encodings with MCMAS. With no files, it makes some pools.
func serviceSpeed(b bench) error {
	paths := b.operands
	for jobs := 6; jobs <= 8 && len(b.operands) == 0; jobs++ {
		for workers := jobs - 1; workers <= jobs; workers++ {
			path := filepath.Join(b.folder, fmt.Sprintf("%d jobs, %d workers.json", jobs, workers))
			if err := os.WriteFile(path, pool(jobs, workers), 0o600); err != nil {
				return err
			}
			paths = append(paths, path)
		}
	}
	fmt.Println("| problem | modelc | MCMAS, lean | MCMAS, paper | paper / lean | paper / modelc |\n|---|---|---|---|---|---|")
	var overLean, overOurs []float64
	for _, path := range paths {
		ours, lean, paper, err := raceMCMAS(b.modelc, path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		fmt.Printf("| %s | %.3f s | %.3f s | %.2f s | %.0f | %.0f |\n", diag.Stem(path), ours, lean, paper, paper/lean, paper/ours)
		overLean, overOurs = append(overLean, paper/lean), append(overOurs, paper/ours)
	}
	fmt.Printf("| geometric mean | | | | %.0f | %.0f |\n", geometricMean(overLean), geometricMean(overOurs))
	return nil
}

// raceMCMAS returns seconds, each the median of three runs. It is an error if the verdicts differ.
func raceMCMAS(modelc, path string) (ours, lean, paper float64, err error) {
	var times [3][]float64
	for range 3 {
		verdicts, took, err := check(modelc, path)
		if err != nil {
			return 0, 0, 0, err
		}
		times[0] = append(times[0], took.Seconds())
		for i, encoding := range []string{"lean", "paper"} {
			text, err := exec.Command(modelc, "emit", path, "--to", "ispl", "--encoding", encoding).Output()
			if err != nil {
				return 0, 0, 0, err
			}
			ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
			start := time.Now()
			said, err := peer.MCMAS.Ask(ctx, peer.Job{Texts: [][]byte{text}, Cached: true})
			times[i+1] = append(times[i+1], time.Since(start).Seconds())
			if cancel(); err != nil && !errors.Is(err, context.DeadlineExceeded) {
				return 0, 0, 0, err
			}
			if verdicts[0] == "unknown" || err == nil && said.Answers["1"].Holds != (verdicts[0] == "holds") {
				return 0, 0, 0, fmt.Errorf("modelc says %s, and MCMAS %v on the %s encoding", verdicts[0], said.Answers, encoding)
			}
		}
	}
	median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[1] }
	return median(0), median(1), median(2), nil
}

// pool returns a target that keeps up to so many jobs open, for workers that each take one.
func pool(jobs, workers int) []byte {
	type system struct {
		Name        string      `json:"name"`
		Initial     string      `json:"initial"`
		Final       []string    `json:"final"`
		Transitions [][3]string `json:"transitions"`
	}
	counter := func(name string, most int) system {
		s := system{Name: name, Initial: "open0", Final: []string{"open0"}}
		for n := range most {
			fewer, more := fmt.Sprint("open", n), fmt.Sprint("open", n+1)
			s.Transitions = append(s.Transitions, [3]string{fewer, "start", more}, [3]string{more, "finish", fewer})
		}
		return s
	}
	problem := struct {
		Target   system   `json:"target"`
		Services []system `json:"services"`
	}{Target: counter("Jobs", jobs)}
	for i := range workers {
		problem.Services = append(problem.Services, counter(fmt.Sprint("Worker", i), 1))
	}
	text, _ := json.Marshal(problem)
	return text
}
