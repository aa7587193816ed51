package run

// This file lets a person make the choices of a simulation.

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/replay"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

// These unwind from a question, through limit.Stop.
var errBack, errQuit = errors.New("back"), errors.New("quit")

// plainName takes away what modelc adds to the name of a choice.
var plainName = strings.NewReplacer("$any_", "", "$", "")

type conversation struct {
	*simulator
	answers chan string
	asked   bool  // in the move at hand
	marks   []int // the length of the trace before each move with a question
}

func (s *simulator) converse() error {
	const movesBetweenPauses = 50
	c := &conversation{simulator: s, answers: make(chan string)}
	// A read cannot be interrupted, so it is left to a goroutine.
	go func() {
		defer close(c.answers)
		for lines := bufio.NewScanner(s.Stdin); lines.Scan(); {
			c.answers <- strings.TrimSpace(lines.Text())
		}
	}()
	s.remark("Answer with a value, or with Enter for a random one. Other answers: :back, :state, :quit.")
	want := s.length() + s.Steps
	for unasked := 0; s.Steps == 0 || s.length() < want; {
		err := c.move(unasked > 0 && unasked%movesBetweenPauses == 0)
		if unasked++; c.asked {
			unasked = 0
		}
		switch {
		case errors.Is(err, errQuit):
			return nil
		case errors.Is(err, errBack):
			c.back()
		case errors.Is(err, walk.ErrNoReturn) && c.asked:
			s.remark("That does not work: %v.", err)
		case errors.Is(err, walk.ErrUnfair) && len(c.marks) > 0:
			s.remark("That does not work: %v.", err)
			c.back()
		case err != nil:
			return err
		}
	}
	return nil
}

// move starts the run or extends it. If it fails, the run is as it was.
func (c *conversation) move(pause bool) (err error) {
	defer limit.Catch(&err)
	if c.asked = false; c.trace == nil {
		c.trace, err = c.walker.Start(c.choose)
		return err
	}
	if pause {
		c.ask("Enter to go on")
	}
	// The trace is shown between questions, so it may not hold half a call.
	longer := *c.trace
	if _, err = c.walker.Advance(&longer, c.choose); err == nil && c.asked {
		c.marks = append(c.marks, len(c.trace.Choices))
	}
	*c.trace = longer
	return err
}

func (c *conversation) back() {
	if last := len(c.marks) - 1; last >= 0 {
		walk.Cut(c.trace, c.marks[last])
		c.marks = c.marks[:last]
	}
	if c.trace != nil {
		c.remark("Back after step %d.", c.length())
	}
}

func (c *conversation) choose(offer walk.Offer) ir.Int {
	const mostListed, mostTried = 20, 300
	v := offer.Var
	options, values := v.Type.Values().String(), v.Type.Values()
	var allowed []string
	if values.Size().Less(num.Of(mostTried)) {
		for value := range values.All() {
			if offer.Allows(value) {
				allowed = append(allowed, v.Type.Format(value))
			}
		}
		if len(allowed) <= mostListed || v.Type.Kind() == ir.KindEnum {
			options = strings.Join(allowed, ", ")
		}
	}
	if len(allowed) == 1 || v.Auxiliary && !v.IsChoice() {
		return offer.Random()
	}
	if c.catchUp(); v.IsChoice() && v.Type.Kind() == ir.KindRange && strings.HasPrefix(v.Name, "$") && len(allowed) <= mostListed {
		c.preview(offer, allowed)
	}
	for c.asked = true; ; c.remark("That is not possible here.") {
		answer := c.ask(fmt.Sprintf("%s (%s)", plainName.Replace(v.FullName()), options))
		if answer == "" {
			return offer.Random()
		}
		if v.Type.Kind() == ir.KindEnum {
			answer = complete(answer, allowed)
		}
		if value, ok := replay.ParseValue(v.Type, answer); ok && offer.Allows(value) {
			return value
		}
	}
}

// complete returns the symbol that alone has a part, or else that part.
func complete(part string, symbols []string) string {
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(symbol string) bool { return !strings.Contains(symbol, part) })
	if len(symbols) == 1 {
		return symbols[0]
	}
	return part
}

// preview says what the answers lead to, for a choice whose numbers modelc made up. It names what depends on the answer.
func (c *conversation) preview(offer walk.Offer, answers []string) {
	const mostVariables = 1000
	m := c.source.Model
	if len(m.Vars) > mostVariables {
		return
	}
	effects := make([]story.Changes, len(answers))
	var after []func(*ir.Var) (ir.Int, bool)
	for _, answer := range answers {
		value, _ := replay.ParseValue(offer.Var.Type, answer)
		after = append(after, offer.Next(m, value))
	}
	for _, v := range m.Vars {
		if v.Auxiliary || v.Control {
			continue
		}
		changes := make(story.Changes, len(answers))
		for i := range answers {
			if value, isDecided := after[i](v); isDecided {
				changes[i] = story.Change{Name: v.FullName(), Value: v.Type.Format(value)}
			}
		}
		if !slices.ContainsFunc(changes, func(c story.Change) bool { return c != changes[0] }) {
			continue
		}
		for i, change := range changes {
			if change.Name != "" {
				effects[i] = append(effects[i], change)
			}
		}
	}
	for i, answer := range answers {
		if effects[i] != nil {
			c.remark("  %s: %s", answer, effects[i])
		}
	}
}

// catchUp shows the steps that lead to a question.
func (c *conversation) catchUp() {
	if c.trace != nil && !c.JSON {
		if err := c.show(); err != nil {
			limit.Stop(err)
		}
	}
}

func (c *conversation) ask(question string) string {
	c.catchUp()
	for {
		io.WriteString(c.Stderr, diag.Printable(question)+"> ")
		select {
		case <-c.ctx.Done():
			c.remark("")
			c.meter.Poll()
		case answer, isOpen := <-c.answers:
			switch {
			case !isOpen:
				c.remark("")
				limit.Stop(errQuit)
			case answer == ":quit":
				limit.Stop(errQuit)
			case answer == ":back":
				limit.Stop(errBack)
			case answer != ":state":
				return answer
			case c.trace != nil:
				c.showState()
			}
		}
	}
}

func (c *conversation) showState() {
	values := c.story().Final()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		c.remark("  %s = %s", name, values[name])
	}
}
