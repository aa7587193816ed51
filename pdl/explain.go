package pdl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/chain"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A narrator turns the states of one trace into a story.
type narrator struct {
	*compiler
	ev        *ir.Evaluator
	binds     map[*ir.Var]story.Watch
	states    []ir.Valuation
	choices   []ir.Valuation
	variables []story.Watch // all that the user declared
	lasting   []story.Watch // what properties can see
}

func (c *compiler) explain(property int, trace *ir.Trace) *story.Story {
	n := &narrator{compiler: c, ev: ir.NewEvaluator(c.model), states: trace.States, choices: trace.Choices}
	n.watch()
	if property >= 0 {
		n.watchBound(c.bound[property])
	}
	s := &story.Story{Steps: []story.Step{{Changed: story.Diff(n.lasting, nil, n.states[0])}}}
	last := len(n.states) - 1
	if !trace.Lasso {
		s.Steps = append(s.Steps, n.tell(0, last)...)
		return s
	}
	s.Steps = append(s.Steps, n.tell(0, trace.Loop)...)
	s.CloseLoop(len(s.Steps)-1, n.lasting, trace)
	s.Steps = append(s.Steps, n.tell(trace.Loop, last)...)
	return s
}

// tell gives the steps between two boundary states.
func (n *narrator) tell(from, to int) (steps []story.Step) {
	moves := n.statements
	if n.ledger != nil {
		moves = n.events
	} else if n.contract != nil {
		moves = n.calls
	}
	for time := from; time < to && n.binding != nil; time++ {
		if n.valueOf(n.binding, time+1) == 0 {
			continue
		}
		steps, from = append(steps, moves(from, time)...), time+2
		written := n.binders[n.valueOf(n.binding, time+1)-1].writes[0].target
		if watch, isBound := n.binds[written]; isBound {
			steps = append(steps, story.Step{Event: story.Event{Note: "take a value for " + watch.Name}, Changed: story.Diff([]story.Watch{watch}, nil, n.states[time+1])})
		}
	}
	return append(steps, moves(from, to)...)
}

// watchBound shows a frozen variable from the start, and another where it gets its value.
func (n *narrator) watchBound(vars []boundVar) {
	n.binds = map[*ir.Var]story.Watch{}
	for _, v := range slices.Backward(vars) {
		watch := story.WatchVar(v.name, v.Var)
		for slices.ContainsFunc(n.lasting, func(other story.Watch) bool { return other.Name == watch.Name }) {
			watch.Name += "'"
		}
		if n.binds[v.Var] = watch; v.frozen {
			n.lasting = append([]story.Watch{watch}, n.lasting...)
		}
	}
}

// events tells the steps of the ledger.
func (n *narrator) events(from, to int) (steps []story.Step) {
	for end := from; from < to; from = end {
		for end++; end < to; end++ {
			if n.ev.Enter(n.states[end], nil); n.ev.Holds(n.ledger.Between()) {
				break
			}
		}
		step, detail := story.Step{}, ""
		switch kind := n.ledger.StepOf(n.choices[from]); {
		case kind == chain.Ask:
			steps = append(steps, n.calls(from, end)...)
			continue
		case kind == chain.Submit && n.contract != nil:
			step = n.calls(from+1, end)[0]
		case kind == chain.Submit && n.file.DescribeRun != nil:
			after := story.Story{Steps: []story.Step{{Changed: story.Diff(n.variables, nil, n.states[end])}}}
			detail = ": " + n.file.DescribeRun(after.Final())
		case kind == chain.Submit:
			step.Statements = n.statements(from+1, end-1)
		}
		step.Event, step.Changed = n.ledger.Tell(n.choices[from], n.states[end]), story.Diff(n.lasting, n.states[from], n.states[end])
		step.Note += detail
		steps = append(steps, step)
	}
	return steps
}

// watch names variables and sinks as a property would.
func (n *narrator) watch() {
	for _, a := range n.declared {
		if a.decl.Auxiliary {
			continue
		}
		for _, cell := range a.cells {
			name := cell.FullName()
			if a.owner != nil && a.owner.Original != "" {
				name = a.owner.Original + "." + cell.Name
			}
			if cell.Component == "main" && n.arrays[strings.TrimPrefix(a.decl.Key(), "main.")] == nil {
				name = cell.Name
			}
			if syntax.IsSinkName(name) {
				name = `"` + name + `"`
			}
			n.variables = append(n.variables, story.WatchVar(name, cell))
			if !cell.Auxiliary {
				n.lasting = append(n.lasting, story.WatchVar(name, cell))
			}
		}
	}
	for _, d := range n.model.Defines {
		if syntax.IsSinkName(d.Name) {
			n.lasting = append(n.lasting, story.Watch{Name: d.Name, Type: ir.Bool(), Silent: true, Value: func(state ir.Valuation) num.Int {
				n.ev.Enter(state, nil)
				return n.ev.Value(d.Expr)
			}})
		}
	}
	if n.contract == nil {
		n.variables = n.lasting
	}
	if n.ledger != nil {
		n.lasting = slices.Concat(n.lasting, n.ledger.Watches())
	}
}

func (n *narrator) valueOf(v *ir.Var, time int) int { return n.states[time][v.Index()].Index() }

// active returns the routine that takes the step after the given time, and its location.
func (n *narrator) active(time int) (*routine, *location) {
	if n.valueOf(n.status, time) != int(running) {
		return nil, nil
	}
	for _, r := range n.calleesUp {
		if at := n.valueOf(r.counter, time); at >= firstLocation {
			return r, r.locations[at-firstLocation]
		}
	}
	return nil, nil
}

// statements tells the steps between two times line by line. Steps on one line are merged
// as long as that hides no value.
func (n *narrator) statements(from, to int) []story.Step {
	var steps []story.Step
	start := from // of the last step so far
	for time := from; time < to; time++ {
		step := story.Step{Changed: story.Diff(n.variables, n.states[time], n.states[time+1])}
		if r, l := n.active(time); r != nil && r.IsAdversary {
			if at := n.valueOf(r.counter, time+1); at >= firstLocation && r.locations[at-firstLocation].callee != nil {
				callee := r.locations[at-firstLocation].callee
				returned := n.until(time+1, to, callee.counter)
				steps, time = append(steps, n.call(callee, time, returned)), returned-1
			}
			continue
		} else if r != nil {
			pos := l.node.Stmt.Pos
			if alternatives := l.node.Steps(); len(alternatives) > 1 {
				pos = n.alternativeTaken(r, l, time)
			}
			step.Line, step.Source = pos.Line(), strings.TrimSpace(pos.SourceLine())
			if outcome(n.valueOf(n.status, time+1)) == failed {
				step.Error = n.causes(l, time)
			}
			if isSilent := l.callee != nil || pos == r.End && step.Source == "}"; isSilent && len(step.Changed) == 0 && step.Error == "" {
				continue
			}
		} else if n.contract != nil {
			continue
		}
		if last := len(steps) - 1; last >= 0 && steps[last].Call == "" && steps[last].Line == step.Line && !overlap(steps[last].Changed, step.Changed) {
			steps[last].Error = step.Error
			steps[last].Changed = story.Diff(n.variables, n.states[start], n.states[time+1])
			continue
		}
		steps, start = append(steps, step), time
	}
	return steps
}

// causes says why the step at a time is an error. An operand that was skipped can add a cause that is none.
func (n *narrator) causes(l *location, time int) string {
	var causes []string
	n.ev.Enter(n.states[time], func(v *ir.Var) ir.Int { return n.choices[time][v.Index()] })
	for _, h := range l.hazards {
		if n.ev.Holds(h.when) && !slices.Contains(causes, h.what) {
			causes = append(causes, h.what)
		}
	}
	return strings.Join(causes, ", or ")
}

// alternativeTaken returns the position of the alternative that the step at a fork ran.
func (n *narrator) alternativeTaken(r *routine, l *location, time int) ir.Pos {
	alternatives := l.node.Steps()
	return alternatives[min(n.choices[time][r.branch.Index()].Index(), len(alternatives)-1)].Stmt.Pos
}

func overlap(a, b story.Changes) bool {
	return slices.ContainsFunc(a, func(x story.Change) bool {
		return slices.ContainsFunc(b, func(y story.Change) bool { return x.Name == y.Name })
	})
}

// calls tells the runs of a contract between two boundary states.
func (n *narrator) calls(from, to int) []story.Step {
	k := n.contract
	var steps []story.Step
	for from < to {
		end := n.until(from+1, to, k.call)
		switch run := n.valueOf(k.call, from+1); {
		case run == idle:
			steps = append(steps, story.Step{}) // the error sink repeats
		case run == k.resting():
			steps = append(steps, story.Step{Outcome: "stuck"})
		case k.runs[run-1].modality == "":
			steps = append(steps, n.call(k.runs[run-1], from, end))
		default:
			steps = append(steps, n.modalitySteps(k.runs[run-1], from+1, end)...)
		}
		from = end
	}
	return steps
}

// until returns the first time at which a program counter is idle, or the latest time.
func (n *narrator) until(time, latest int, counter *ir.Var) int {
	for time < latest && n.valueOf(counter, time) != idle {
		time++
	}
	return time
}

// call tells one call, which the step after from begins.
func (n *narrator) call(callee *routine, from, end int) story.Step {
	step := story.Step{
		Line: callee.Pos.Line(), Call: cmp.Or(callee.Original, callee.Name), Args: []string{},
		Changed: story.Diff(n.lasting, n.states[from], n.states[end]), Statements: n.statements(from+1, end),
	}
	for _, param := range callee.params {
		step.Params = append(step.Params, param.Name)
		step.Args = append(step.Args, param.Type.Format(n.states[from+1][param.Index()]))
	}
	switch outcome(n.valueOf(n.status, end-1)) {
	case aborted:
		step.Outcome = "reverted"
	case failed:
		step.Outcome = "error"
	}
	return step
}

func (n *narrator) modalitySteps(modality *routine, from, end int) []story.Step {
	var steps []story.Step
	for time := from; time < end; time++ {
		step := story.Step{Changed: story.Diff(n.lasting, n.states[time], n.states[time+1])}
		if at := n.valueOf(modality.counter, time+1); at >= firstLocation && modality.locations[at-firstLocation].callee != nil {
			callee := modality.locations[at-firstLocation].callee
			returned := n.until(time+1, end, callee.counter)
			step, time = n.call(callee, time, returned), returned-1
		} else if len(step.Changed) == 0 {
			continue
		}
		step.Modality = modality.modality
		steps = append(steps, step)
	}
	return steps
}
