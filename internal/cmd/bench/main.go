// Command bench measures the modelc binary beside other tools, in one run. docs/performance.md has the method.
//
//	go run ./internal/cmd/bench compile|contracts|services [FILE...]
//	go run ./internal/cmd/bench peers LIST [PLOT.svg]
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A bench is one run of a suite.
type bench struct {
	folder, modelc string
	operands       []string
}

var suites = map[string]func(bench) error{"compile": compileSpeed, "contracts": contractSpeed, "services": serviceSpeed, "peers": peerSpeed}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if len(os.Args) < 2 || suites[os.Args[1]] == nil {
		return errors.New("usage, from the repository's root: bench compile|contracts|services [FILE...], or bench peers LIST [PLOT.svg]")
	}
	folder, err := os.MkdirTemp("", "modelc-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	modelc := filepath.Join(folder, "modelc")
	if out, err := exec.Command("go", "build", "-o", modelc, "github.com/modelc/modelc/cmd/modelc").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return suites[os.Args[1]](bench{folder, modelc, os.Args[2:]})
}

const timeLimit = time.Minute

// check returns the verdicts of modelc check, and its wall time with the evidence written.
func check(modelc string, args ...string) (verdicts []string, took time.Duration, err error) {
	start := time.Now()
	out, _ := exec.Command(modelc, append([]string{"check", "--format", "json", "--timeout", timeLimit.String()}, args...)...).Output()
	took = time.Since(start)
	verdicts, err = verdictsIn(out)
	return verdicts, took, err
}

func verdictsIn(out []byte) (verdicts []string, err error) {
	var report struct {
		Models []struct{ Properties []struct{ Verdict string } }
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, err
	}
	for _, p := range report.Models[0].Properties {
		verdicts = append(verdicts, p.Verdict)
	}
	if len(verdicts) == 0 {
		return nil, fmt.Errorf("modelc gave no verdict: %s", out)
	}
	return verdicts, nil
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
