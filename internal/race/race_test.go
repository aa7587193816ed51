package race

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// worked runs a race of ten seconds on a fake clock, and returns the milliseconds that each runner got.
func worked(t *testing.T, cores int, memory int64, paces ...Pace) []int64 {
	work := make([]int64, len(paces))
	synctest.Test(t, func(t *testing.T) {
		var runners []Runner
		var running atomic.Int32
		end := time.Now().Add(10 * time.Second)
		for i, pace := range paces {
			runners = append(runners, Runner{pace, func(l *Lane) {
				for ; time.Now().Before(end); l.Pause(work[i], memory) {
					if int(running.Add(1)) > cores {
						t.Error("more runners run than there are cores")
					}
					time.Sleep(time.Millisecond)
					running.Add(-1)
					work[i]++
				}
			}})
		}
		Run(cores, runners...)
	})
	return work
}

func TestCoresAreSharedAsThePacesSay(t *testing.T) {
	for _, c := range []struct {
		name  string
		cores int
		paces []Pace
		want  []int64
	}{
		{"one core", 1, []Pace{{Share: 8}, {Share: 1}, {Share: 1}}, []int64{8000, 1000, 1000}},
		{"a core for the favourite", 2, []Pace{{Share: 8}, {Share: 1}, {Share: 1}}, []int64{10000, 5000, 5000}},
		{"a core for each", 4, []Pace{{Share: 8}, {Share: 1}}, []int64{10000, 10000}},
		{"room comes with time", 2, []Pace{{Share: 1}, {Share: 1, Room: 50}}, []int64{10000, 6000}},
		{"someone runs without room", 2, []Pace{{Share: 1, Room: 1}, {Share: 1, Room: 1}}, []int64{5000, 5000}},
		{"a slow opening ends", 2, []Pace{{Share: 1, Opening: 1 << 40}, {Share: 1}}, []int64{10000, 9000}},
	} {
		got := worked(t, c.cores, 100, c.paces...)
		if !slices.EqualFunc(got, c.want, func(a, b int64) bool { return max(a-b, b-a) <= 20 }) {
			t.Errorf("%s: got %v, want about %v", c.name, got, c.want)
		}
	}
}

func TestOpeningsComeInOrderAndAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var order []byte
		runner := func(name byte, opening int64) Runner {
			return Runner{Pace{Opening: opening, Share: 1}, func(l *Lane) {
				for work := range max(opening, 1) {
					l.Pause(work, 0)
					order = append(order, name)
					time.Sleep(2 * turn)
				}
			}}
		}
		if Run(4, runner('c', 0), runner('a', 3), runner('b', 2)); string(order) != "aaabbc" {
			t.Errorf("got %s", order)
		}
	})
}
