package report

import (
	"cmp"
	"strings"

	"github.com/modelc/modelc/internal/story"
)

// A moment is one stop in stepping through a trace. A call is one that enters, its statements, and one that leaves.
type moment struct {
	Step    int // the number of the outermost step around it
	Depth   int
	Line    int
	Text    string
	Changed story.Changes // if it leaves, since the call was entered
	Enters  bool
	Leaves  bool
}

// momentsOf returns nil for evidence that is no trace.
func momentsOf(evidence story.Evidence) []moment {
	s, isStory := evidence.(*story.Story)
	if !isStory {
		return nil
	}
	all := []moment{{Text: "start", Changed: s.Steps[0].Changed}}
	var add func(number, depth int, step story.Step)
	add = func(number, depth int, step story.Step) {
		at := moment{Step: number, Depth: depth, Line: step.Line, Text: step.Describe()}
		if len(step.Statements) == 0 {
			at.Changed = step.Changed
			all = append(all, at)
			return
		}
		at.Enters = true
		all = append(all, at)
		for _, inner := range step.Statements {
			add(number, depth+1, inner)
		}
		ending := cmp.Or(map[string]string{"reverted": "is reverted", "error": "is undone"}[step.Outcome], "ends")
		all = append(all, moment{Step: number, Depth: depth, Text: strings.TrimSpace(cmp.Or(step.Call, "the run") + " " + ending), Changed: step.Changed, Leaves: true})
	}
	for i, step := range s.Steps[1:] {
		add(i+1, 0, step)
	}
	return all
}
