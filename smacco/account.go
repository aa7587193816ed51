package smacco

import (
	"regexp"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

// Limits on an account, far beyond what Neo can run.
const (
	maxKeys  = 1024
	maxRules = 10_000
)

// An account is a file in one of its two meanings.
type account struct {
	pos      diag.Pos
	single   bool // at most one key signs
	keys     []string
	rules    []rule
	allows   bool // where no rule decides
	warnings []string
}

type rule struct {
	pos       diag.Pos
	allows    bool
	condition *condition
}

type reader struct {
	*account
	deployed bool
	keyIndex map[string]int
	members  map[string]bool // that the C# declares
	unread   int             // how many conditions round this one the compiler does not look into
}

func readAccount(root *node, deployed bool) *account {
	r := &reader{account: &account{pos: root.Pos}, deployed: deployed, keyIndex: map[string]int{}, members: map[string]bool{}}
	r.checkFields(root, "standard", "input_type", "pubkey_list", "rules", "rule", "default_rule", "inline_last")
	r.spelling(root.Required("standard"), "smacco", "smacco-1.0")
	r.single = r.spelling(root.Required("input_type"), "multi", "single", "array") == "single"
	if keys := root.Member("pubkey_list"); keys != nil {
		r.readKeys(keys)
	}
	rules := r.ruleNodes(root)
	for _, n := range rules {
		r.checkFields(n, "rule_type", "condition")
		allows := n.Required("rule_type").OneOf("ALLOW_IF", "DENY_IF") == "ALLOW_IF"
		r.rules = append(r.rules, rule{n.Pos, allows, r.condition(n.Required("condition"))})
	}
	r.readDefault(root, rules)
	return r.account
}

// breaksCompiler refuses, under deployed, what the official compiler gives no working C# for. Otherwise it warns.
func (r *reader) breaksCompiler(n *node, reason string) {
	switch {
	case r.deployed:
		panic(n.Errorf("the official compiler gives no working C#: %s", reason).WithHint("--smacco-semantics intended reads the file all the same"))
	case r.unread == 0:
		r.warn(n.Errorf("the official compiler would give no working C#: %s", reason))
	}
}

// departs notes a place where the C# does not do what the documents say.
func (r *reader) departs(n *node, how string) {
	if !r.deployed && r.unread == 0 {
		r.warn(n.Errorf("as deployed, %s", how))
	}
}

// spelling reads one of some values, or a spelling that only the documents or the paper know.
func (r *reader) spelling(n *node, unofficial string, official ...string) string {
	value := n.OneOf(append(official, unofficial)...)
	if value == unofficial {
		r.breaksCompiler(n, "it does not know the spelling "+value)
	}
	return value
}

var keyForm = regexp.MustCompile(`^[0-9a-f]{66}$`)

func (r *reader) readKeys(list *node) {
	if len(list.List()) > maxKeys {
		panic(list.Errorf("there are more than %d keys", maxKeys))
	}
	for i, n := range list.List() {
		key := strings.ToLower(n.Expect('"').Text)
		if first, listed := r.keyIndex[key]; listed {
			panic(n.Errorf("this is key %d again", first))
		}
		if r.keyIndex[key], r.keys = i, append(r.keys, key); !keyForm.MatchString(key) {
			r.warn(n.Errorf("a public key has 66 hex digits, and this does not"))
		}
	}
}

func (r *reader) ruleNodes(root *node) []*node {
	switch many, one := root.Member("rules"), root.Member("rule"); {
	case many != nil:
		if one != nil {
			r.warn(one.Errorf("this is ignored, because there is also a field rules"))
		}
		if len(many.List()) > maxRules {
			panic(many.Errorf("there are more than %d rules", maxRules))
		}
		return many.List()
	case one != nil:
		return []*node{one}
	}
	return nil
}

func (r *reader) readDefault(root *node, rules []*node) {
	inlineLast, inlined := root.Member("inline_last"), true
	if inlineLast != nil {
		inlined = r.spelling(inlineLast, "enabled", "disabled") == "enabled"
	}
	const noReturn = "without default_rule, Main lacks a return"
	switch given, last := root.Member("default_rule"), len(rules)-1; {
	case given != nil:
		r.allows = r.spelling(given, "ACCEPTS_ALL", "DENY_ALL", "ALLOW_ALL") != "DENY_ALL"
	case len(rules) == 0:
		r.breaksCompiler(root, noReturn)
		r.allows = true
		r.warn(root.Errorf("there is no rule and no default_rule, so every transaction is allowed"))
	case !inlined:
		r.breaksCompiler(inlineLast, noReturn)
	case r.deployed:
		r.rules[last].allows = true // the C# returns the bare condition
	case !r.rules[last].allows:
		r.allows = true
		r.departs(rules[last], "a last DENY_IF acts as ALLOW_IF, and all else is denied; add a default_rule")
	}
}
