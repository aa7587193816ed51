package frontend_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/random"
)

type service struct {
	Name        string      `json:"name"`
	Initial     string      `json:"initial"`
	Final       []string    `json:"final"`
	Transitions [][3]string `json:"transitions"`
}

var serviceStates = []string{"0", "a b", "none"}

func randomService(r random.Source, name string, isTarget bool) service {
	s := service{Name: name, Initial: serviceStates[0], Final: []string{}, Transitions: [][3]string{}}
	for _, state := range serviceStates {
		if r.OneIn(3) == isTarget {
			s.Final = append(s.Final, state)
		}
		for _, action := range []string{"none", "go"} {
			for first := true; first && !r.OneIn(3) || !first && !isTarget && r.OneIn(4); first = false {
				s.Transitions = append(s.Transitions, [3]string{state, action, random.Pick(r, serviceStates...)})
			}
		}
	}
	return s
}

// simulates computes the largest ND-simulation of the first system by the other two.
func simulates(systems [3]service) bool {
	related := map[[3]string]bool{}
	for i := range 27 {
		related[[3]string{serviceStates[i%3], serviceStates[i/3%3], serviceStates[i/9]}] = true
	}
	serves := func(c [3]string, k int, request [3]string) (able bool) {
		for _, move := range systems[k].Transitions {
			if next := c; move[0] == c[k] && move[1] == request[1] {
				if next[0], next[k], able = request[2], move[2], true; !related[next] {
					return false
				}
			}
		}
		return able
	}
	for size := 0; size != len(related); {
		size = len(related)
		for c := range related {
			isFinal := func(k int) bool { return slices.Contains(systems[k].Final, c[k]) }
			unserved := func(request [3]string) bool {
				return request[0] == c[0] && !serves(c, 1, request) && !serves(c, 2, request)
			}
			if isFinal(0) && !(isFinal(1) && isFinal(2)) || slices.ContainsFunc(systems[0].Transitions, unserved) {
				delete(related, c)
			}
		}
	}
	return related[[3]string{"0", "0", "0"}]
}

func TestCompositionIsSimulation(t *testing.T) {
	seen := map[bool]int{}
	for seed := range random.Seeds(400) {
		r := random.New(seed)
		systems := [3]service{randomService(r, "request", true), randomService(r, "stuck", false), randomService(r, "é", false)}
		target, _ := json.Marshal(systems[0])
		community, _ := json.Marshal(systems[1:])
		text := fmt.Sprintf(`{"target": %s, "services": %s}`, target, community)
		source, err := frontend.Load(t.Context(), "random.json", []byte(text), frontend.Options{})
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		want := simulates(systems)
		seen[want]++
		for _, engine := range []string{"explicit", "bdd"} {
			report, err := checker.Check(t.Context(), source.Model, checker.Options{Engine: engine})
			if err != nil || report.Results[0].Verdict != map[bool]checker.Verdict{true: checker.Holds, false: checker.Fails}[want] {
				t.Fatalf("seed %d, %s: got %+v, %v; want %v\n%s", seed, engine, report, err, want, text)
			}
		}
	}
	if min(seen[true], seen[false]) < 80 {
		t.Errorf("the problems are too one-sided: %v", seen)
	}
}
