package pdl

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/flow"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// Every program counter starts with these values.
const (
	idle    = iota // not called, or returned
	stopped        // the run ended here without returning
	firstLocation
)

// A routine is a program of the file, or the program of a modality.
type routine struct {
	*syntax.Program
	modality   string // its text, if it is one
	graph      *flow.Graph
	callees    []*routine
	resultUsed bool

	counter   *ir.Var
	locations []*location // by the counter's value, less firstLocation
	resting   map[*flow.Node]int
	waiting   map[*flow.Node]int // after each call
	branch    *ir.Var            // picks among a fork's alternatives

	visible map[string]*array // parameters and locals, by their own key
	params  []*ir.Var
	locals  []*array
	result  *ir.Var
	probe   *ir.Probe
}

// A location is a value of a program counter, and what is known about the step that leaves it.
type location struct {
	node       *flow.Node
	callee     *routine // set if the routine waits here for a call to return
	successors []int
	writes     []*ir.Var
	mayUndo    bool // it can abort or fail
	hazards    []hazard
	ways       []way // one for each alternative
}

// A hazard is one cause of an error in a step.
type hazard struct {
	when *ir.Expr
	what string
}

// A way is one alternative of a step.
type way struct {
	successors []int
	mayBlock   bool
}

func (r *routine) isMadeUp() bool { return r.Original != "" || r.IsAdversary }

func (r *routine) entry() int { return r.resting[r.graph.Entry] }

func (c *compiler) findRoutines() {
	for _, p := range c.file.Programs {
		if c.byName[p.Name] != nil {
			diag.Fail(p.Pos, "program %s is defined twice", p.Name)
		}
		c.byName[p.Name] = c.addRoutine(p)
	}
	c.main = c.byName["main"]
}

// addModality gives a contract's modality its routine. It shares one unless it has variables of its own.
func (c *compiler) addModality(e *syntax.Expr, isPrivate bool) {
	const most = 10_000
	text := e.Program.String()
	r := c.byText[text]
	if r == nil || isPrivate {
		number := len(c.routines) - len(c.file.Programs) + 1
		if refuseJumps(e.Program); number > most {
			diag.Fail(e.Pos, "the properties have more than %d different modalities", most)
		}
		r = c.addRoutine(&syntax.Program{Pos: e.Pos, End: e.Pos, Name: "$modality" + strconv.Itoa(number), Body: e.Program})
		r.modality = text
	}
	if c.modalities[e.Program] = r; !isPrivate {
		c.byText[text] = r
	}
}

func refuseJumps(program *syntax.Stmt) {
	program.Walk(func(s *syntax.Stmt) {
		if s.Kind == syntax.Goto || s.Kind == syntax.Label || s.Kind == syntax.Return || s.Kind == syntax.Exit {
			diag.Fail(s.Pos, "the program of a modality has no labels or jumps")
		}
	})
}

func (c *compiler) addRoutine(p *syntax.Program) *routine {
	r := &routine{
		Program: p, graph: flow.Build(p.Body, p.End),
		resting: map[*flow.Node]int{}, waiting: map[*flow.Node]int{}, visible: map[string]*array{},
	}
	c.routines = append(c.routines, r)
	return r
}

// orderCalls sorts the routines so that callees come first, and refuses recursion.
func (c *compiler) orderCalls() {
	c.calleesUp = flow.CalleesFirst(c.routines, func(r *routine) string { return r.Name }, func(r *routine, visit func(*routine, diag.Pos)) {
		r.Body.Walk(func(s *syntax.Stmt) {
			if s.Kind != syntax.Call {
				return
			}
			callee := c.byName[s.Name]
			if callee == nil || r.modality != "" && callee.isMadeUp() {
				written := maps.Clone(c.byName)
				maps.DeleteFunc(written, func(_ string, other *routine) bool { return other.isMadeUp() })
				panic(diag.Errorf(s.Pos, "there is no function %s", s.Name).Suggest(s.Name, maps.Keys(written)))
			}
			r.callees = append(r.callees, callee)
			callee.resultUsed = callee.resultUsed || s.Target != nil
			visit(callee, s.Pos)
		})
	})
}

// layOut gives each place in the routine a value of its program counter, named by its text and line.
func (c *compiler) layOut(r *routine) {
	symbols := []string{"idle", "stopped"}
	sites := make([]ir.Site, firstLocation)
	uses := map[string]int{}
	add := func(l *location, text string) int {
		pos := l.node.Stmt.Pos
		name := slug(text) + "_" + strconv.Itoa(pos.Line())
		if uses[name]++; uses[name] > 1 {
			name += "x" + strconv.Itoa(uses[name])
		}
		r.locations, symbols, sites = append(r.locations, l), append(symbols, name), append(sites, ir.Site{Pos: pos, Text: text})
		return len(symbols) - 1
	}
	widest := 1
	for _, n := range r.graph.Nodes {
		c.meter.Tick()
		r.resting[n] = add(&location{node: n}, describe(n))
		widest = max(widest, len(n.Steps()))
		for _, step := range n.Steps() {
			if step.Stmt.Kind == syntax.Call && r.waiting[step] == 0 {
				r.waiting[step] = add(&location{node: step, callee: c.byName[step.Stmt.Name]}, "after "+step.Stmt.Name)
			}
		}
	}
	r.counter = c.addControl(r.Name, "$program", ir.Enum(symbols...))
	r.counter.Pos, r.counter.Sites = r.Pos, sites
	if widest > 1 {
		r.branch = c.model.AddChoice(r.Name, "$branch", ir.Range(ir.Interval{Hi: ir.IntOf(int64(widest - 1))}))
	}
}

func describe(n *flow.Node) string {
	const longest = 100
	text := "choose"
	switch n.Kind {
	case flow.Branch:
		text = "if " + n.Stmt.Value.String()
	case flow.Atomic:
		text = n.Stmt.String()
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// slug joins the first few words and numbers of a statement.
func slug(text string) string {
	const most = 4
	words := make([]string, 0, most)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !syntax.IsNamePart(r) }) {
		if words = append(words, word); len(words) == most {
			break
		}
	}
	if strings.HasSuffix(text, "?") {
		words = slices.Insert(words, 0, "test")
	}
	return strings.Join(words, "_")
}
