package smacco

// This file looks for a transaction that the two meanings of a file decide differently.

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/limit"
)

// transactions gives each input a variable. That of a time says that the transaction is no earlier.
type transactions struct {
	*bdd.Manager
	times []int64
	keys  int
}

func (t transactions) fact(name string) bdd.Ref { return t.Var(bdd.Var(slices.Index(facts, name))) }
func (t transactions) timeVar(i int) bdd.Var    { return bdd.Var(len(facts) + i) }
func (t transactions) keyVar(key int) bdd.Var   { return t.timeVar(len(t.times) + key) }

func (t transactions) from(seconds int64) bdd.Ref {
	if i, _ := slices.BinarySearch(t.times, seconds); i < len(t.times) {
		return t.Var(t.timeVar(i))
	}
	return bdd.False
}

func (t transactions) atLeast(number int, keys []int) bdd.Ref {
	enough := make([]bdd.Ref, number+1) // by how many are still needed
	enough[0] = bdd.True
	for _, key := range slices.Backward(keys) {
		for needed := number; needed > 0; needed-- {
			enough[needed] = t.Ite(t.Var(t.keyVar(key)), enough[needed-1], enough[needed])
		}
	}
	return enough[number]
}

func (t transactions) meeting(c *condition) bdd.Ref {
	switch c.kind {
	case signed:
		return t.atLeast(int(c.number), c.keys)
	case before:
		return t.from(c.number).Not()
	case after:
		return t.from(c.number + 1)
	case outputs:
		return t.fact(c.name)
	case negation:
		return t.meeting(c.parts[0]).Not()
	}
	result, join := bdd.True, t.And
	if c.kind == some {
		result, join = bdd.False, t.Or
	}
	for _, part := range c.parts {
		result = join(result, t.meeting(part))
	}
	return result
}

func constant(value bool) bdd.Ref { return map[bool]bdd.Ref{true: bdd.True, false: bdd.False}[value] }

// allowed returns the transactions that an account allows; it is right for those among care.
func (t transactions) allowed(a *account, care bdd.Ref) bdd.Ref {
	result := constant(a.allows)
	for _, r := range slices.Backward(a.rules) {
		result = t.Ite(t.And(care, t.meeting(r.condition)), constant(r.allows), result)
	}
	return result
}

// possible returns the transactions that exist and have at most so many signers.
func (t transactions) possible(signers int) bdd.Ref {
	result := t.And(t.Or(t.And(t.fact("only_neo"), t.fact("only_gas")).Not(), t.fact("self_transfer")), t.atLeast(signers+1, firstKeys(t.keys)).Not())
	later := bdd.False
	for i := range slices.Backward(t.times) {
		now := t.Var(t.timeVar(i))
		result, later = t.And(result, t.Or(now, later.Not())), now
	}
	return t.And(result, t.Or(later, constant(len(t.times) == 0)))
}

func sameCondition(a, b *condition) bool {
	return a.kind == b.kind && slices.Equal(a.keys, b.keys) && slices.EqualFunc(a.parts, b.parts, sameCondition)
}

// compare returns a warning if the meanings differ. It tries few signers first, which is cheap and gives a plain example.
func compare(intended, deployed *account, meter *limit.Meter) []string {
	const budget = 2_000_000
	if intended.allows == deployed.allows && slices.EqualFunc(intended.rules, deployed.rules, func(a, b rule) bool {
		return a.allows == b.allows && sameCondition(a.condition, b.condition)
	}) {
		return nil
	}
	in := intended.inputs()
	in.addRules(deployed)
	t := transactions{bdd.New(meter), slices.Sorted(maps.Keys(in.times)), len(intended.keys)}
	most := t.keys
	if intended.single {
		most = 1
	}
	var warnings []string
	finished := t.Within(budget, func() {
		for signers := 0; warnings == nil && signers <= most; signers = max(signers+1, min(2*signers, most)) {
			care := t.possible(signers)
			wanted := t.allowed(intended, care)
			if differing := t.And(care, t.Iff(wanted, t.allowed(deployed, care)).Not()); differing != bdd.False {
				example := t.Pick(differing, int(t.keyVar(t.keys)))
				verdicts := map[bool]string{true: "allowed as intended, but denied as deployed", false: "denied as intended, but allowed as deployed"}
				warnings = []string{strings.Join([]string{"the two meanings differ:", intended.transaction(t.values(example, in)), "is", verdicts[t.Eval(wanted, example)]}, " ")}
			}
		}
	})
	if !finished {
		return []string{"the two meanings may differ, but the account is too large to compare them here; check it with each --smacco-semantics"}
	}
	return warnings
}

func (t transactions) values(example bdd.Assignment, in *inputs) map[string]string {
	values := map[string]string{}
	for i := 0; in.outputs && i < len(facts); i++ {
		values[facts[i]] = strconv.FormatBool(example[i])
	}
	for i, seconds := range t.times {
		if example[t.timeVar(i)] {
			values["time"] = strconv.FormatInt(seconds, 10)
		}
	}
	for key := range t.keys {
		values[fmt.Sprintf("sig[%d]", key)] = strconv.FormatBool(example[t.keyVar(key)])
	}
	return values
}
