// Package options holds what shapes a model and its emitted text, as flags give it and as headers store it.
package options

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Reading says how to read a model. Its JSON form is part of the header format.
type Reading struct {
	Language        string            `json:"from,omitempty"`
	Properties      []string          `json:"property,omitempty"`
	PropertyFiles   []string          `json:"properties,omitempty"`
	Only            []string          `json:"only,omitempty"`
	Defines         map[string]string `json:"define,omitempty"`
	Overflow        string            `json:"overflow,omitempty"`
	Reentry         *int              `json:"reentry,omitempty"`
	Chain           *string           `json:"chain,omitempty"`
	SmaccoSemantics string            `json:"smacco-semantics,omitempty"`
	Encoding        string            `json:"encoding,omitempty"`
	SRMLSemantics   string            `json:"srml-semantics,omitempty"`
	WalletGuard     string            `json:"wallet-guard,omitempty"`
	Module          string            `json:"module,omitempty"`
}

// With returns r with the options that another sets in place of its own. Defines add up.
func (r Reading) With(other Reading) (merged Reading) {
	if len(other.Properties)+len(other.PropertyFiles) > 0 {
		r.Properties, r.PropertyFiles = nil, nil
	}
	// The JSON form has just the options that are set. Neither call can fail on these types.
	for _, layer := range []Reading{r, other} {
		text, _ := json.Marshal(layer)
		json.Unmarshal(text, &merged)
	}
	return merged
}

// An Emission is a source, and all that decides the text that is emitted from it.
type Emission struct {
	Source   string `json:"source"`
	Target   string `json:"to"`
	Optimize bool   `json:"optimize,omitempty"`
	Graph    string `json:"graph,omitempty"`
	// Part names, by its extension, one of the files of a target that has several. With none, the text has them all.
	Part string `json:"part,omitempty"`
	Reading
}

// MapPaths returns e with the path of each of its inputs changed.
func (e Emission) MapPaths(change func(string) (string, error)) (Emission, error) {
	paths := append([]string{e.Source}, e.PropertyFiles...)
	for i, path := range paths {
		var err error
		if paths[i], err = change(path); err != nil {
			return e, err
		}
	}
	e.Source, e.PropertyFiles = paths[0], paths[1:]
	return e, nil
}

var sizeForm = regexp.MustCompile(`^(?i)([0-9]+(?:\.[0-9]+)?) ?([KMGT]?)(?:i?B)?$`)

// ParseSize reads a number of bytes, such as 512M or 4G. The units are powers of 1024.
func ParseSize(text string) (int64, error) {
	if parts := sizeForm.FindStringSubmatch(text); parts != nil {
		number, err := strconv.ParseFloat(parts[1], 64)
		if parts[2] != "" {
			number *= math.Pow(1024, float64(1+strings.Index("KMGT", strings.ToUpper(parts[2]))))
		}
		if err == nil && number >= 1 && number < 1<<62 {
			return int64(number), nil
		}
	}
	return 0, fmt.Errorf("%q is not a size: write it like 512M or 4G", text)
}
