package random

import (
	"fmt"
	"strings"
)

// Account returns a Smacco file whose rules mix thresholds over boards of keys, time locks and outputs.
func Account(seed, keys, rules int) string {
	r := New(seed)
	var listed, written []string
	for i := range keys {
		listed = append(listed, fmt.Sprintf(`"02%064x"`, i+1))
	}
	for i := range rules {
		kind := Pick(r, "ALLOW_IF", "ALLOW_IF", "DENY_IF")
		parts := []string{r.board(keys, i), r.circumstance()}
		if r.OneIn(3) {
			parts[1] = fmt.Sprintf(`{"condition_type": "OR", "conditions": [%s, %s]}`, parts[1], r.circumstance())
		}
		written = append(written, fmt.Sprintf(`{"rule_type": "%s", "condition": {"condition_type": "AND", "conditions": [%s]}}`, kind, strings.Join(parts, ", ")))
	}
	return fmt.Sprintf("{\"standard\": \"smacco-1.0\", \"input_type\": \"array\", \"default_rule\": \"DENY_ALL\",\n\"pubkey_list\": [%s],\n\"rules\": [\n%s]}\n",
		strings.Join(listed, ", "), strings.Join(written, ",\n"))
}

// board is a majority of all keys, or of a few.
func (r Source) board(keys, rule int) string {
	size, members := keys, ""
	if !r.OneIn(5) {
		size = min(2+r.IntN(6), keys)
		members = `, "pubkeys": ` + strings.ReplaceAll(fmt.Sprint(r.Perm(keys)[:size]), " ", ", ")
	}
	return fmt.Sprintf(`{"condition_type": "CHECKMULTISIG", "condition_name": "board%d", "minimum_required": "%d"%s}`, rule, size/2+1+r.IntN((size+1)/2), members)
}

func (r Source) circumstance() string {
	if r.OneIn(4) {
		return fmt.Sprintf(`{"condition_type": "%s"}`, Pick(r, "SELF_TRANSFER", "ONLY_NEO", "ONLY_GAS"))
	}
	return fmt.Sprintf(`{"condition_type": "TIMESTAMP_%s", "timestamp": "%d"}`, Pick(r, "LESS", "GREATER"), 1_700_000_000+86400*r.IntN(30))
}
