package frontend_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/internal/story"
)

type configuration [3]string

type problem [3]random.Service // the target first

func (p problem) notFinal(c configuration) (names []string) {
	for k := 1; k < 3 && slices.Contains(p[0].Final, c[0]); k++ {
		if !slices.Contains(p[k].Final, c[k]) {
			names = append(names, p[k].Name)
		}
	}
	return names
}

func (p problem) requests(c configuration) [][3]string {
	return slices.DeleteFunc(slices.Clone(p[0].Transitions), func(request [3]string) bool { return request[0] != c[0] })
}

func (p problem) outcomes(c configuration, request [3]string, k int) (all []configuration) {
	for _, move := range p[k].Transitions {
		next := c
		if next[0], next[k] = request[2], move[2]; move[0] == c[k] && move[1] == request[1] && !slices.Contains(all, next) {
			all = append(all, next)
		}
	}
	return all
}

// ranks computes the largest ND-simulation: it gives a rank to each configuration outside it.
func (p problem) ranks() map[configuration]int {
	ranks := map[configuration]int{}
	for round := range 28 {
		for i := range 27 {
			c := configuration{random.ServiceStates[i%3], random.ServiceStates[i/3%3], random.ServiceStates[i/9]}
			defeats := func(request [3]string) bool { return round > 0 && p.defeats(c, request, ranks, round) }
			if _, lost := ranks[c]; !lost && (p.notFinal(c) != nil || slices.ContainsFunc(p.requests(c), defeats)) {
				ranks[c] = round
			}
		}
	}
	return ranks
}

// worst returns the first outcome of least rank, below some rank.
func worst(outcomes []configuration, ranks map[configuration]int, below int) (c configuration, found bool) {
	for _, next := range outcomes {
		if rank, lost := ranks[next]; lost && rank < below {
			c, below, found = next, rank, true
		}
	}
	return c, found
}

func (p problem) defeats(c configuration, request [3]string, ranks map[configuration]int, below int) bool {
	for k := 1; k < 3; k++ {
		if _, found := worst(p.outcomes(c, request, k), ranks, below); !found && p.outcomes(c, request, k) != nil {
			return false
		}
	}
	return true
}

type composition struct {
	Composition bool
	Depth       int
	Nodes       []compositionNode
}

type compositionNode struct {
	Target, Request string
	Services        []string
	Delegate        map[string]map[string][]int
	Replies         map[string]int
	NotFinal        []string `json:"not_final"`
}

func (p problem) solve() composition {
	ranks, found := p.ranks(), []configuration{{"0", "0", "0"}}
	id := func(c configuration) int {
		if !slices.Contains(found, c) {
			found = append(found, c)
		}
		return slices.Index(found, c)
	}
	depth, lost := ranks[found[0]]
	solved := composition{Composition: !lost, Depth: depth}
	for i := 0; i < len(found); i++ {
		c := found[i]
		n := compositionNode{Target: c[0], Services: c[1:], NotFinal: p.notFinal(c)}
		if !lost {
			n.Delegate = map[string]map[string][]int{}
		}
		for _, request := range p.requests(c) {
			if !lost {
				n.Delegate[request[1]] = map[string][]int{}
			} else if n.NotFinal == nil && n.Replies == nil && p.defeats(c, request, ranks, ranks[c]) {
				n.Request, n.Replies = request[1], map[string]int{}
			}
			for k := 1; k < 3; k++ {
				outcomes := p.outcomes(c, request, k)
				if bad, isUnsafe := worst(outcomes, ranks, math.MaxInt); isUnsafe && n.Request == request[1] {
					n.Replies[p[k].Name] = id(bad)
				} else if !isUnsafe && !lost {
					for _, next := range outcomes {
						n.Delegate[request[1]][p[k].Name] = append(n.Delegate[request[1]][p[k].Name], id(next))
					}
				}
			}
		}
		solved.Nodes = append(solved.Nodes, n)
	}
	return solved
}

func decideComposition(t *testing.T, text, encoding, engine string) (holds bool, evidence []byte) {
	must := func(err error) {
		if err != nil {
			t.Fatalf("%s, %s: %v\n%s", encoding, engine, err, text)
		}
	}
	source, err := frontend.Load(t.Context(), "random.json", []byte(text), frontend.Options{Encoding: encoding})
	must(err)
	report, err := checker.Check(t.Context(), source.Model, checker.Options{Engine: engine})
	must(err)
	told, err := source.Explain(t.Context(), 0, report.Results[0].Trace, frontend.ExplainOptions{})
	must(err)
	if whole := told.(story.Evidence); told.String() == "" || len(whole.Graph().Nodes) != whole.Size() {
		t.Errorf("the evidence is not told or drawn whole\n%s", text)
	}
	evidence, err = json.Marshal(told)
	must(err)
	return report.Results[0].Verdict == checker.Holds, evidence
}

func TestCompositionIsSimulation(t *testing.T) {
	seen := map[string]int{}
	for seed := range random.Seeds(500) {
		r, isDeterministic := random.New(seed), seed%3 == 0
		p := problem{r.Service("request", true, true), r.Service("stuck", false, isDeterministic), r.Service("é", false, isDeterministic)}
		target, _ := json.Marshal(p[0])
		community, _ := json.Marshal(p[1:])
		text, want := fmt.Sprintf(`{"target": %s, "services": %s}`, target, community), p.solve()
		seen[fmt.Sprint(want.Composition, len(want.Nodes) > 2)]++
		for _, engine := range []string{"explicit", "bdd"} {
			holds, evidence := decideComposition(t, text, "lean", engine)
			var got composition
			if err := json.Unmarshal(evidence, &got); err != nil || holds != want.Composition || !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, %s: got %v, %s, %v\nwant %+v\n%s", seed, engine, holds, evidence, err, want, text)
			}
		}
		if isDeterministic {
			if holds, _ := decideComposition(t, text, "paper", "bdd"); holds != want.Composition {
				t.Fatalf("seed %d: the paper's encoding says %v\n%s", seed, holds, text)
			}
		}
	}
	if len(seen) < 4 || slices.Min(slices.Collect(maps.Values(seen))) < 25 {
		t.Errorf("the problems are too one-sided: %v", seen)
	}
}
