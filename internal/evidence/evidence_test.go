package evidence

import (
	"strings"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// x counts up when it may, and time goes on regardless.
const counter = `ir 1; var x : 0..3; var time : u32; choice up : bool;
init x = 0; init time = 0; next x = ite(up, fit(add(x, 1), 0, 3), x); next time = u32(add(time, 1));
legal or(not(up), less(x, 2)); fair less(0, x);
invariant low = atom(less(x, 2)); property climbs = A(F(atom(eq(x, 2)))); property stays = A(G(atom(less(x, 2))));`

func TestWrongEvidenceIsRejected(t *testing.T) {
	whole, err := ir.Parse("whole", []byte(counter))
	if err != nil {
		t.Fatal(err)
	}
	reduced, err := ir.Parse("reduced", []byte("ir 1; var x : 0..3; choice up : bool;"))
	if err != nil {
		t.Fatal(err)
	}
	const low, climbs, stays, finite = 0, 1, 2, -1
	for _, c := range []struct {
		property, start int
		moves           string
		loop            int
		complaint       string
	}{
		{low, 0, "11", finite, ""},
		{stays, 0, "101", finite, ""},
		{climbs, 0, "10", 1, ""},
		{low, 1, "1", finite, "initial"},
		{low, 0, "111", finite, "not legal"},
		{low, 0, "10", finite, "does not end in a violation"},
		{stays, 0, "10", finite, "does not show"},
		{climbs, 0, "10", finite, "does not show"},
		{climbs, 0, "110", 2, "does not show"},
		{climbs, 0, "10", 0, "does not close"},
		{climbs, 0, "0", 0, "not fair"},
	} {
		found := &ir.Trace{States: []ir.Valuation{{ir.IntOf(int64(c.start))}}, Lasso: c.loop != finite, Loop: c.loop}
		for _, move := range c.moves {
			found.Choices = append(found.Choices, ir.Valuation{ir.IntOf(int64(move - '0'))})
		}
		trace, err := Lift(whole, reduced, found, limit.NewMeter(t.Context(), 0))
		if err == nil {
			err = Validate(whole, whole.Properties[c.property], false, trace)
		}
		if (err == nil) != (c.complaint == "") || err != nil && !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
