package smacco

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/modelc/modelc/internal/diag"
)

type conditionKind int

const (
	signed  conditionKind = iota // at least number of keys signed
	before                       // time < number
	after                        // time > number
	outputs                      // the fact called name
	all                          // of parts
	some
	negation
)

type condition struct {
	kind   conditionKind
	pos    diag.Pos
	keys   []int
	number int64
	name   string
	parts  []*condition
}

func (c *condition) walk(visit func(*condition)) {
	visit(c)
	for _, part := range c.parts {
		part.walk(visit)
	}
}

const latestTime = math.MaxUint32

var conditionFields = map[string][]string{
	"CHECKSIG": {"pubkey"}, "CHECKMULTISIG": {"pubkeys", "signatures", "minimum_required"},
	"TIMESTAMP_LESS": {"timestamp", "utc"}, "TIMESTAMP_GREATER": {"timestamp", "utc"},
	"SELF_TRANSFER": {}, "ONLY_NEO": {}, "ONLY_GAS": {}, "AND": {"conditions"}, "OR": {"conditions"}, "NOT": {"condition"},
}

var methodNames = map[string]string{"SELF_TRANSFER": "SelfTransfer", "ONLY_NEO": "OnlyNeo", "ONLY_GAS": "OnlyGas"}

func (r *reader) condition(n *node) *condition {
	c, kindNode := &condition{kind: all, pos: n.Pos}, n.Required("condition_type")
	kind := kindNode.Expect('"').Text
	if r.deployed && (kind == "NOT" || conditionFields[kind] == nil) {
		r.warn(kindNode.Errorf("the official compiler does not know %.80q, and makes it true", kind))
		return c
	}
	kindNode.OneOf(slices.Sorted(maps.Keys(conditionFields))...)
	r.checkFields(n, append(conditionFields[kind], "condition_type")...)
	switch kind {
	case "CHECKSIG":
		c.kind, c.keys, c.number = signed, []int{r.oneKey(n)}, 1
	case "CHECKMULTISIG":
		r.threshold(n, c)
	case "TIMESTAMP_LESS":
		c.kind, c.number = before, r.bound(n)
	case "TIMESTAMP_GREATER":
		c.kind, c.number = after, r.bound(n)
	case "NOT":
		r.departs(kindNode, "NOT is always true")
		r.unread++
		c.kind, c.parts = negation, []*condition{r.condition(n.Required("condition"))}
		r.unread--
	case "AND", "OR":
		list := n.Required("conditions")
		if len(list.List()) == 0 {
			panic(list.Errorf("the list is empty"))
		}
		for _, part := range list.List() {
			c.parts = append(c.parts, r.condition(part))
		}
		if kind == "OR" {
			c.kind = some
		}
	default:
		c.kind, c.name = outputs, strings.ToLower(kind)
		if r.declareMethod(n, methodNames[kind]) && kind != "SELF_TRANSFER" {
			r.declare(n, "the constant of "+kind)
		}
	}
	return c
}

func (r *reader) declareMethod(n *node, defaultName string) bool {
	if name := n.Member("condition_name"); name != nil {
		return r.declare(n, "the method "+name.Expect('"').Text)
	}
	return r.declare(n, "the method "+defaultName)
}

// declare reports whether a member of the C# class is new.
func (r *reader) declare(n *node, member string) bool {
	isNew := !r.members[member]
	if r.members[member] = r.members[member] || r.unread == 0; !isNew {
		r.breaksCompiler(n, fmt.Sprintf("it declares %.100s twice", member))
	}
	return isNew
}

// key reads an index, or a listed key.
func (r *reader) key(n *node) (index int, isIndex bool) {
	if isNumber(n) && number(n) < int64(len(r.keys)) {
		return int(number(n)), true
	}
	if index, listed := r.keyIndex[strings.ToLower(n.Text)]; listed && n.Kind == '"' {
		return index, false
	}
	if n.Kind == '"' && !isNumber(n) {
		panic(n.Errorf("this is neither an index nor a key of pubkey_list"))
	}
	number(n)
	panic(n.Errorf("there is no key %.20s: pubkey_list has %d, counted from 0", n.Text, len(r.keys)))
}

func (r *reader) oneKey(n *node) int {
	if !r.single {
		r.breaksCompiler(n, "CHECKSIG needs the input_type single")
	}
	field := n.Member("pubkey")
	if field == nil && len(r.keys) == 0 {
		panic(n.Errorf("there is no key 0: pubkey_list is empty"))
	} else if field == nil {
		return 0
	}
	index, isIndex := r.key(field)
	if !isIndex {
		r.breaksCompiler(field, "it takes only an index here")
	}
	return index
}

func firstKeys(count int) []int {
	keys := make([]int, count)
	for i := range keys {
		keys[i] = i
	}
	return keys
}

func (r *reader) threshold(n *node, c *condition) {
	if c.kind, c.keys = signed, firstKeys(len(r.keys)); r.single {
		r.breaksCompiler(n, "CHECKMULTISIG needs the input_type array")
	}
	if list := n.Member("pubkeys"); list != nil {
		c.keys = nil
		for _, item := range list.List() {
			index, _ := r.key(item)
			if slices.Contains(c.keys, index) {
				panic(item.Errorf("this is key %d again", index))
			}
			c.keys = append(c.keys, index)
		}
		if slices.Sort(c.keys); r.deployed {
			c.keys = firstKeys(len(c.keys))
		} else if !slices.Equal(c.keys, firstKeys(len(c.keys))) {
			r.departs(list, fmt.Sprintf("only the length counts: the first %d keys of pubkey_list are used in place of these", len(c.keys)))
		}
	}
	signatures, minimum := n.Member("signatures"), n.Member("minimum_required")
	given := cmp.Or(signatures, minimum)
	if given == nil {
		panic(n.Errorf("the field minimum_required, or signatures, is missing"))
	}
	if minimum != nil {
		c.number = number(minimum)
	}
	named := c.number
	if signatures != nil {
		for _, item := range signatures.List() {
			// Only the length counts, but there can be no more signatures than keys.
			if isLabel := item.Kind == '"' && !isNumber(item); !isLabel && number(item) >= int64(len(r.keys)) {
				panic(item.Errorf("there is no signature %.20s: pubkey_list has %d keys, counted from 0", item.Text, len(r.keys)))
			}
		}
		if c.number = int64(len(signatures.List())); minimum == nil {
			named = c.number
		} else if named != c.number {
			r.warn(minimum.Errorf("this is ignored: the length of signatures, %d, is what counts", c.number))
		}
	}
	if c.number < 1 || c.number > int64(len(c.keys)) {
		panic(given.Errorf("the number of signatures must be from 1 to the number of keys, which is %d", len(c.keys)))
	}
	r.declareMethod(n, fmt.Sprintf("CheckMultiSig%d_%d", named, len(c.keys)))
}

const prototypeLayout = "2006-01-02/15-04-05Z"

var timeLayouts = []string{"2006-01-02 15:04:05Z", "2006-01-02T15:04:05Z", "2006-01-02", prototypeLayout}

func (r *reader) bound(n *node) (seconds int64) {
	utc, given := n.Member("utc"), cmp.Or(n.Member("utc"), n.Member("timestamp"))
	if timestamp := n.Member("timestamp"); timestamp != nil {
		seconds = number(timestamp)
	}
	switch {
	case given == nil:
		panic(n.Errorf("the field timestamp, or utc, is missing"))
	case utc != nil:
		seconds = r.utc(utc)
	}
	if seconds < 0 || seconds > latestTime {
		panic(given.Errorf("a time must be from 0 (1970) to %d (2106)", latestTime))
	}
	return seconds
}

func (r *reader) utc(n *node) int64 {
	text := n.Expect('"').Text
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil && t.Format(layout) == text {
			if layout == prototypeLayout {
				r.breaksCompiler(n, "it does not know this way to write a time")
			}
			return t.Unix()
		}
		if _, err := time.Parse(layout, text+"Z"); err == nil {
			panic(n.Errorf("this time has no Z, so the compiler would read it in its own machine's zone").WithHint("write %sZ", text))
		}
	}
	panic(n.Errorf("expected a time such as 2018-09-14 03:36:30Z, found %.80q", text))
}
