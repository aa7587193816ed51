package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/random"
)

type instance struct {
	name string
	args []string
}

// contractSpeed checks accounts and chains with modelc, and their emitted SMV with NuSMV.
func contractSpeed(b bench) error {
	folder, modelc := b.folder, b.modelc
	var instances []instance
	for _, size := range [][2]int{{5, 5}, {10, 10}, {20, 25}, {30, 40}, {40, 50}} {
		path := filepath.Join(folder, fmt.Sprintf("account%d.json", size[0]))
		if err := os.WriteFile(path, []byte(random.Account(1, size[0], size[1])), 0o600); err != nil {
			return err
		}
		instances = append(instances, instance{fmt.Sprintf("account, %d keys, %d rules", size[0], size[1]), []string{path}})
	}
	for _, size := range [][2]int{{2, 2}, {4, 3}, {6, 4}, {8, 6}} {
		ledger := fmt.Sprintf("nodes=%d,forks=2,confirmations=%d", size[0], size[1])
		instances = append(instances, instance{fmt.Sprintf("escrow, %d nodes, %d confirmations", size[0], size[1]), []string{"examples/escrow.c", "--chain", ledger}})
	}
	fmt.Println("| model | modelc | NuSMV | modelc / NuSMV |\n|---|---|---|---|")
	var ratios []float64
	for _, in := range instances {
		ours, theirs, err := race(modelc, in)
		if err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		above, below := "", ""
		if theirs >= timeLimit {
			above, below = "> ", "< "
		}
		ratio := ours.Seconds() / theirs.Seconds()
		fmt.Printf("| %s | %.2f s | %s%.2f s | %s%.3f |\n", in.name, ours.Seconds(), above, theirs.Seconds(), below, ratio)
		ratios = append(ratios, ratio)
	}
	fmt.Printf("| geometric mean | | | %.3f |\n", geometricMean(ratios))
	return nil
}

var specificationName = regexp.MustCompile(`(?m)^\w+SPEC NAME (\S+)`)

// race returns both wall times. It is an error if modelc leaves a verdict open, or NuSMV gives another.
func race(modelc string, in instance) (ours, theirs time.Duration, err error) {
	verdicts, ours, err := check(modelc, in.args...)
	if err != nil {
		return 0, 0, err
	}
	text, err := exec.Command(modelc, append([]string{"emit", "--to", "smv"}, in.args...)...).Output()
	if err != nil {
		return 0, 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	start := time.Now()
	said, err := peer.NuSMV.Ask(ctx, peer.Job{Texts: [][]byte{text}})
	if theirs = min(time.Since(start), timeLimit); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return 0, 0, err
	}
	for i, match := range specificationName.FindAllSubmatch(text, -1) {
		verdict := verdicts[i]
		if verdict == "unknown" || err == nil && said.Answers[string(match[1])].Holds != (verdict == "holds") {
			return 0, 0, fmt.Errorf("modelc says %s of %s, and NuSMV %v", verdict, match[1], said.Answers)
		}
	}
	return ours, theirs, nil
}
