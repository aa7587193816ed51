package pdl

// This file adds what makes a set of programs a contract. Between calls, nature picks an entry or the
// program of a modality. One last step of each run clears the locals and, if the run was reverted or
// failed, restores the globals from their saved copies.

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

type contract struct {
	runs   []*routine // the entries, then the modalities
	call   *ir.Var    // idle, one of runs counted from 1, or resting
	failed *ir.Var    // the error sink
	// These hold before the last step of a run, and of one that is undone.
	ending, undoing *ir.Expr
}

// resting is the value of call during the run that lets a stuck contract repeat its state.
func (k *contract) resting() int { return len(k.runs) + 1 }

func (c *compiler) declareContract() {
	k := &contract{}
	symbols := []string{"idle"}
	for _, r := range c.routines {
		if !r.Static {
			k.runs, symbols = append(k.runs, r), append(symbols, runSymbol(r))
		}
	}
	if len(k.runs) == 0 || k.runs[0].modality != "" {
		panic(diag.Errorf(c.file.Programs[0].Pos, "there is nothing to run: no main, and every function is static"))
	}
	k.call = c.addControl("", "$call", ir.Enum(append(symbols, "resting")...))
	c.status = c.addControl("", "$status", ir.Enum("active", "exited", "failed", "reverted"))
	k.failed = c.addControl("", "$error", ir.Bool())
	k.failed.Auxiliary = false
	c.contract = k
}

func runSymbol(r *routine) string {
	if r.modality != "" {
		return "in_" + strings.TrimPrefix(r.Name, "$")
	}
	return "call_" + r.Name
}

func (c *compiler) finishContract() {
	k, b := c.contract, c.b
	between := c.at(k.call, idle)
	c.model.Atomic = &ir.Atomic{Boundary: between}
	c.startRuns()
	c.applyTables()

	var returned, inModality []ir.Case
	for i, r := range k.runs {
		key := num.Of(int64(i + 1))
		returned = append(returned, ir.Case{Key: key, Value: c.at(r.counter, idle)})
		if r.modality != "" {
			inModality = append(inModality, ir.Case{Key: key, Value: b.Bool(false)})
		}
	}
	if c.model.Atomic.Rest != nil {
		returned = append(returned, ir.Case{Key: num.Of(int64(k.resting())), Value: b.Bool(true)})
	}
	// Inside a modality only calls that return count, so there a revert just leaves the run stopped.
	undoing := b.And(b.Or(c.statusIs(aborted), c.statusIs(failed)), b.Switch(k.call.Expr(), inModality, b.Bool(true)))
	ending := b.Or(undoing, b.Switch(k.call.Expr(), returned, b.Bool(false)))
	k.ending, k.undoing = ending, undoing
	exiting := c.statusIs(finished)
	reset := func(v *ir.Var, when *ir.Expr) { v.Next = b.Ite(when, v.Init, v.Next) }

	reset(k.call, ending)
	reset(c.status, b.Or(undoing, exiting))
	k.failed.Next = b.Or(k.failed.Expr(), b.And(undoing, c.statusIs(failed)))
	for _, r := range c.routines {
		if r.modality == "" {
			reset(r.counter, b.Or(undoing, exiting))
		}
		if r.result != nil {
			reset(r.result, ending)
		}
	}
	undoable := c.undoableWrites()
	for _, a := range c.declared {
		for _, cell := range a.cells {
			if a.owner != nil {
				reset(cell, ending)
			} else if undoable[cell] {
				saved := c.model.AddVar(cell.Component, "$saved_"+cell.Name, cell.Type)
				saved.Pos, saved.Auxiliary, saved.Init = cell.Pos, true, c.zero(cell.Type)
				saved.Next = b.Ite(b.And(between, b.Not(k.failed.Expr())), cell.Expr(), saved.Expr())
				reset(saved, ending)
				cell.Next = b.Ite(undoing, saved.Expr(), cell.Next)
			}
		}
	}
	c.model.Defines = append(c.model.Defines, []ir.Define{
		{Name: "between_calls", Expr: between}, {Name: "error", Expr: k.failed.Expr()},
		{Name: "undoing", Expr: undoing}, {Name: "ending", Expr: ending},
	}...)
}

// startRuns adds the step that leaves a boundary state.
func (c *compiler) startRuns() {
	k, b, atomic := c.contract, c.b, c.model.Atomic
	symbols := k.call.Type.Symbols()[1:]
	ends := c.surelyEnding()
	mayStick := c.chain == nil && !slices.ContainsFunc(k.runs, func(r *routine) bool { return r.modality == "" && ends[r] })
	if !mayStick {
		symbols = symbols[:len(k.runs)]
	}
	pick := c.model.AddChoice("", "$next_call", ir.Enum(symbols...))
	probe := func(i int, name string) *ir.Probe {
		return &ir.Probe{Name: name, Start: b.And(atomic.Boundary, c.at(pick, i)), Inside: c.at(k.call, i+1)}
	}
	var starts []effect
	for i, r := range k.runs {
		start := append(c.enter(r, make([]*ir.Expr, len(r.params))), write{k.call, c.code(k.call, i+1)})
		if r.modality == "" {
			for j, w := range start {
				start[j].value = b.Ite(b.And(b.Bool(c.outcomes[failed]), k.failed.Expr()), w.target.Expr(), w.value)
			}
		} else {
			r.probe = probe(i, r.modality)
			r.probe.Strays = c.strays(r)
			atomic.Probes = append(atomic.Probes, r.probe)
		}
		starts = append(starts, start)
	}
	if mayStick {
		atomic.Rest = probe(len(k.runs), "resting")
		starts = append(starts, effect{{k.call, c.code(k.call, k.resting())}})
	}
	c.record(k.call, idle, c.choose(pick, starts))
}

// strays reports whether a modality does anything but test and call entries.
func (c *compiler) strays(modality *routine) bool {
	strays := false
	modality.Body.Walk(func(s *syntax.Stmt) {
		strays = strays || s.Target != nil || s.Kind == syntax.Call && c.byName[s.Name].Static
	})
	return strays
}

// surelyEnding returns the routines that some choices bring to an end, whatever the state.
// If an entry is one of them, then the contract is never stuck.
func (c *compiler) surelyEnding() map[*routine]bool {
	ends := map[*routine]bool{}
	for _, r := range c.calleesUp {
		good := make([]bool, firstLocation+len(r.locations))
		isGood := func(w way) bool {
			return !w.mayBlock && !slices.ContainsFunc(w.successors, func(next int) bool { return !good[next] })
		}
		// Code mostly runs forwards, so a few sweeps find all that matters. Finding less is safe.
		for range 4 {
			for i, l := range slices.Backward(r.locations) {
				good[firstLocation+i] = (l.callee == nil || ends[l.callee]) && slices.ContainsFunc(l.ways, isGood)
			}
		}
		ends[r] = good[r.entry()]
	}
	return ends
}

// undoableWrites returns the variables that a call can write before it is reverted or fails.
// Contracts mostly check first and write afterwards, so most globals need no saved copy.
func (c *compiler) undoableWrites() map[*ir.Var]bool {
	undoes := map[*routine]bool{}
	for _, r := range c.calleesUp {
		undoes[r] = slices.ContainsFunc(r.locations, func(l *location) bool { return l.mayUndo || undoes[l.callee] })
	}
	undoable := map[*ir.Var]bool{}
	callerUndoes := map[*routine]bool{}
	for _, r := range slices.Backward(c.calleesUp) {
		if r.modality != "" {
			continue
		}
		before := r.precede(func(l *location) bool { return l.mayUndo || undoes[l.callee] })
		for i, l := range r.locations {
			exposed := before[i] || callerUndoes[r]
			if l.callee != nil && (exposed || l.mayUndo) {
				callerUndoes[l.callee] = true
			}
			for _, v := range l.writes {
				undoable[v] = undoable[v] || exposed
			}
		}
	}
	return undoable
}

// precede marks the locations from which one step or more lead to a location that matches.
func (r *routine) precede(matches func(*location) bool) []bool {
	predecessors := make([][]int, len(r.locations))
	var work []int
	for i, l := range r.locations {
		for _, next := range l.successors {
			predecessors[next-firstLocation] = append(predecessors[next-firstLocation], i)
		}
		if matches(l) {
			work = append(work, i)
		}
	}
	marked := make([]bool, len(r.locations))
	for ; len(work) > 0; work = work[1:] {
		for _, i := range predecessors[work[0]] {
			if !marked[i] {
				marked[i], work = true, append(work, i)
			}
		}
	}
	return marked
}
