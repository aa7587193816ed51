// Package smacco lowers a Smacco account, an ordered list of rules that allows or denies a Neo transaction, to a PDL program.
// docs/smacco.md describes the file, and its two meanings.
package smacco

import (
	"context"
	"fmt"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/jsontree"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/pdl"
)

// Options say how to read a file.
type Options struct {
	// Semantics is "intended", the default, for what Smacco's documents say, or "deployed", for what its compiler's C# does.
	Semantics string
}

// Lower translates an account, with its default properties. The name is used in positions and names the model.
func Lower(ctx context.Context, name string, data []byte, options Options) (unit pdl.Unit, err error) {
	defer limit.Catch(&err)
	if options.Semantics != "" && options.Semantics != "intended" && options.Semantics != "deployed" {
		return unit, fmt.Errorf("the semantics must be intended or deployed, not %q", options.Semantics)
	}
	source, err := diag.Decode(name, data)
	if err != nil {
		return unit, err
	}
	root, deployed := jsontree.Parse(source), options.Semantics == "deployed"
	a := readAccount(root, deployed)
	file := &syntax.File{Source: source, Warnings: a.warnings}
	if other, err := tryAccount(root, !deployed); err == nil {
		meanings := map[bool]*account{deployed: a, !deployed: other}
		file.Warnings = append(file.Warnings, compare(meanings[false], meanings[true], limit.NewMeter(ctx, 0))...)
	}
	a.describe(file)
	return syntax.Seal(file), nil
}

func tryAccount(root *node, deployed bool) (a *account, err error) {
	defer limit.Catch(&err)
	return readAccount(root, deployed), nil
}
