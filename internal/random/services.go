package random

import (
	"encoding/json"
	"fmt"
)

// A Service is one of a composition problem, as its JSON has it.
type Service struct {
	Name        string      `json:"name"`
	Initial     string      `json:"initial"`
	Final       []string    `json:"final"`
	Transitions [][3]string `json:"transitions"`
}

// ServiceStates are those of every random service. One has a space, and one is also an action.
var ServiceStates = []string{"0", "a b", "none"}

func (r Source) Service(name string, isTarget, isDeterministic bool) Service {
	s := Service{Name: name, Initial: ServiceStates[0], Final: []string{}, Transitions: [][3]string{}}
	for _, state := range ServiceStates {
		if r.OneIn(3) == isTarget {
			s.Final = append(s.Final, state)
		}
		for _, action := range []string{"none", "go"} {
			for first := true; first && !r.OneIn(3) || !first && !isDeterministic && r.OneIn(4); first = false {
				s.Transitions = append(s.Transitions, [3]string{state, action, Pick(r, ServiceStates...)})
			}
		}
	}
	return s
}

// Composition returns a target and some services.
func Composition(seed int, isDeterministic bool) string {
	r := New(seed)
	target, _ := json.Marshal(r.Service("target", true, true))
	services, _ := json.Marshal([]Service{r.Service("A", false, isDeterministic), r.Service("next", false, isDeterministic)})
	return fmt.Sprintf(`{"target": %s, "services": %s}`, target, services)
}
