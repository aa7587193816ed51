package story

import "encoding/json"

// An Object is a JSON object that keeps the order of its members.
type Object[V any] []Member[V]

type Member[V any] struct {
	Name  string
	Value V
}

func (members Object[V]) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		name, err := json.Marshal(m.Name)
		if err != nil {
			return nil, err
		}
		value, err := json.Marshal(m.Value)
		if err != nil {
			return nil, err
		}
		out = append(append(append(out, name...), ':'), value...)
	}
	return append(out, '}'), nil
}

// With returns the object with one more member.
func (members Object[V]) With(name string, value V) Object[V] {
	return append(members, Member[V]{name, value})
}
