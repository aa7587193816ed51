package walk

import (
	"errors"

	"github.com/modelc/modelc/ir"
)

// Advance is Move for a run that is to be shown: it does not go round a sink, but returns ErrSink or ErrUnfair.
func (w *Walker) Advance(t *ir.Trace, choose Chooser) (chose bool, err error) {
	from, length := Last(t), len(t.Choices)
	if chose, err = w.Move(t, nil, choose); err != nil || !Same(from, Last(t)) || len(t.Choices) > length+1 || !w.IsSink(from) {
		return chose, err
	}
	if err = ErrSink; !chose && !w.IsFair(t, length) {
		err = ErrUnfair
	}
	Cut(t, length)
	return chose, err
}

// Roam adds so many random moves to a trace, or returns why the run ended sooner. It takes back a move that
// fails an assumption, and further moves if that keeps happening. It prefers a call that changes something.
func (w *Walker) Roam(t *ir.Trace, moves int) error {
	const mostSetbacks, mostSteps, triesForChange = 1000, 1_000_000, 30
	type fork struct{ steps, moves int }
	var forks []fork // the moves in which something was chosen
	setbacks, idle, stepsBefore := 0, 0, w.Steps
	for made, furthest := 0, 0; made < moves; {
		before, from := fork{len(t.Choices), made}, Last(t)
		chose, err := w.Advance(t, nil)
		if chose && !errors.Is(err, ErrUnfair) {
			forks = append(forks, before)
		}
		switch {
		case err == nil && chose && w.model.Atomic != nil && Same(from, Last(t)) && idle < triesForChange:
			idle, forks = idle+1, forks[:len(forks)-1]
			Cut(t, before.steps)
		case err == nil:
			if idle, made = 0, made+1; made > furthest+1 {
				furthest, setbacks, stepsBefore = made, 0, w.Steps
			}
		case !errors.Is(err, ErrUnfair) && !errors.Is(err, ErrNoReturn), len(forks) == 0, setbacks == mostSetbacks, w.Steps-stepsBefore > mostSteps:
			return err
		default:
			setbacks++
			back := len(forks) - 1
			if errors.Is(err, ErrUnfair) {
				back = max(back-w.dice.IntN(1+setbacks/10), 0)
			}
			Cut(t, forks[back].steps)
			made, forks = forks[back].moves, forks[:back]
		}
	}
	return nil
}
