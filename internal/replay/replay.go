// Package replay turns a stored run into a trace of the source's model. It trusts only the first state and
// the choices: the IR's evaluator computes everything else.
package replay

import "github.com/modelc/modelc/ir"

// fallback is the value of a variable or a choice that a stored run does not name.
func fallback(v *ir.Var) ir.Int {
	if v.Init != nil {
		return v.Init.Value()
	}
	return v.Type.Zero()
}
