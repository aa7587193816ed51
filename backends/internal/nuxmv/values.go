package nuxmv

// This file reads the values that NuSMV prints in a trace.

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A reader knows the identifiers of a model's variables, choices and symbols.
type reader struct {
	model        *ir.Model
	ids, symbols map[string]string
}

func (r reader) read(printed map[string]string) (map[string]ir.Int, error) {
	values := map[string]ir.Int{}
	for _, v := range slices.Concat(r.model.Vars, r.model.Choices) {
		id := r.ids[v.FullName()]
		text, isGiven := printed[id]
		if !isGiven {
			continue
		}
		value, ok := r.parse(v.Type, text)
		if !ok || !v.Type.Values().Has(value) {
			return nil, fmt.Errorf("%q is not a value of %s", text, id)
		}
		values[v.FullName()] = value
	}
	return values, nil
}

func (r reader) parse(t *ir.Type, text string) (ir.Int, bool) {
	switch t.Kind() {
	case ir.KindBool:
		return num.OfBool(text == "TRUE"), text == "TRUE" || text == "FALSE"
	case ir.KindEnum:
		i := slices.IndexFunc(t.Symbols(), func(symbol string) bool { return r.symbols[symbol] == text })
		return num.Of(int64(i)), i >= 0
	}
	digits, isNegative := strings.CutPrefix(text, "-")
	value, ok := num.Parse(digits, 10)
	if word := wordForm().FindStringSubmatch(digits); word != nil {
		width, _ := strconv.Atoi(word[3])
		value, ok = num.Parse(word[4], map[string]int{"b": 2, "o": 8, "d": 10, "h": 16}[word[2]])
		if word[1] == "s" && !isNegative {
			value = value.Wrap(width, true)
		}
	}
	if isNegative {
		value = value.Neg()
	}
	return value, ok
}

var wordForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^0([us]?)([bodh])([1-9][0-9]?)_([0-9a-fA-F]+)$`) })
