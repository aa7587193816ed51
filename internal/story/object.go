package story

import (
	"bytes"
	"encoding/json"
	"errors"
)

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

func (members *Object[V]) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return errors.New("expected an object")
	}
	for *members = (Object[V]{}); decoder.More(); {
		name, err := decoder.Token()
		var value V
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		*members = members.With(name.(string), value)
	}
	return nil
}

// With returns the object with one more member.
func (members Object[V]) With(name string, value V) Object[V] {
	return append(members, Member[V]{name, value})
}
