package smacco

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// summarize answers a default question. Of another property, it gives the transaction that its trace ends with.
func (a *account) summarize(q question, holds bool, values map[string]string) string {
	answer, example := q.no, ""
	if holds {
		answer = q.yes
	}
	if values["done"] == "true" {
		example = a.decision(values)
	}
	switch {
	case example == "" && answer == "":
		return ""
	case example == "":
		return answer + "."
	case answer == "":
		return "For example, " + example + "."
	}
	return answer + ": " + example + "."
}

// decision tells a transaction, and how it was decided.
func (a *account) decision(values map[string]string) string {
	reason := " by rule " + values["rule"]
	if values["rule"] == "-1" {
		reason = " because no rule decides it"
	}
	return a.transaction(values) + " is " + map[string]string{"ALLOW": "allowed", "DENY": "denied"}[values["Accept"]] + reason
}

// transaction puts the inputs that have values into words.
func (a *account) transaction(values map[string]string) string {
	var signers []string
	for i, key := range a.keys {
		if values[fmt.Sprintf("sig[%d]", i)] == "true" {
			signers = append(signers, fmt.Sprintf("key %d (%.8s)", i, key))
		}
	}
	text := "a transaction that nobody signed"
	if len(signers) > 0 {
		text = "a transaction signed by " + list(signers)
	}
	var details []string
	if seconds, err := strconv.ParseInt(values["time"], 10, 64); err == nil {
		details = append(details, fmt.Sprintf("made at %s (time %d)", time.Unix(seconds, 0).UTC().Format(timeLayouts[0]), seconds))
	}
	if values["self_transfer"] != "" {
		details = append(details, outputsInWords(values["self_transfer"] == "true", values["only_neo"] == "true", values["only_gas"] == "true"))
	}
	if len(details) > 0 {
		text += ", " + strings.Join(details, ", ") + ","
	}
	return text
}

func outputsInWords(toItself, onlyNeo, onlyGas bool) string {
	asset, receiver := "mixed or other assets", "to someone else"
	switch {
	case onlyNeo && onlyGas:
		return "with no outputs"
	case onlyNeo:
		asset = "only NEO"
	case onlyGas:
		asset = "only GAS"
	}
	if toItself {
		receiver = "back to the account"
	}
	return "that sends " + asset + " " + receiver
}

func list(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
