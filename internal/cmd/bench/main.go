// Command bench measures the modelc binary beside other tools, in one run. docs/performance.md has the method.
//
//	go run ./internal/cmd/bench compile|contracts
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

var suites = map[string]func(folder, modelc string) error{"compile": compileSpeed, "contracts": contractSpeed}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if len(os.Args) != 2 || suites[os.Args[1]] == nil {
		return errors.New("usage, from the repository's root: bench compile|contracts")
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
	return suites[os.Args[1]](folder, modelc)
}
