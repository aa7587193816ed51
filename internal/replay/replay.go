// Package replay turns a stored run into a trace of the source's model. It trusts only the first state and
// the choices: the IR's evaluator computes everything else.
package replay
