package bdd

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
)

const testVars = 6

// A table is a function of six variables: bit i is its value where variable 2k has bit k of i.
type table uint64

func tableOf(m *Manager, f Ref) (t table) {
	for row := range 64 {
		a := make(Assignment, 2*testVars)
		for k := range testVars {
			a[2*k] = row>>k&1 == 1
		}
		if m.Eval(f, a) {
			t |= 1 << row
		}
	}
	return t
}

func (t table) exists(k int) (result table) {
	for row := range 64 {
		result |= (t>>row | t>>(row^1<<k)) & 1 << row
	}
	return result
}

func TestOperationsMatchTruthTables(t *testing.T) {
	m, r := New(limit.NewMeter(t.Context(), 0)), random.New(1)
	pool := make([]Ref, 40)
	for step := range random.Seeds(20_000) {
		k := r.IntN(testVars)
		pool[r.IntN(len(pool))] = m.Var(Var(2 * k))
		f, g, h := random.Pick(r, pool...), random.Pick(r, pool...).Not(), random.Pick(r, pool...)
		tf, tg, th := tableOf(m, f), tableOf(m, g), tableOf(m, h)
		cube := m.Cube([]Var{Var(2 * k), 4})
		expect := func(name string, got Ref, want table) {
			if tableOf(m, got) != want || m.Count(got, testVars).Int64() != int64(bits.OnesCount64(uint64(want))) {
				t.Fatalf("step %d: %s gives %x, want %x", step, name, tableOf(m, got), want)
			}
			if (want == tf) != (got == f) {
				t.Fatalf("step %d: the result of %s is not canonical", step, name)
			}
			pool[r.IntN(len(pool))] = got
		}
		expect("And", m.And(f, g), tf&tg)
		expect("Iff", m.Iff(f, h), ^(tf ^ th))
		expect("Ite", m.Ite(f, g, h), tf&tg|^tf&th)
		expect("AndExists", m.AndExists(f, g, cube), (tf & tg).exists(k).exists(2))
		expect("Prime and Unprime", m.Unprime(m.Prime(f, cube), cube), tf)
		relation := m.Ite(g, m.Prime(h, cube), m.Iff(h, m.Var(Var(2*k).Primed())))
		twins := m.Cube([]Var{Var(2 * k).Primed(), Var(4).Primed()})
		expect("Image", m.Image(f, relation, cube), tableOf(m, m.Unprime(m.AndExists(f, relation, cube), cube)))
		expect("Preimage", m.Preimage(f, relation, cube), tableOf(m, m.AndExists(m.Prime(f, cube), relation, twins)))
		if g != False {
			expect("Constrain", m.And(g, m.Constrain(f, g)), tf&tg)
			expect("Pick", m.And(g.Not(), m.Minterm([]Var{0, 2, 4, 6, 8, 10}, m.Pick(g, 2*testVars))), 0)
		}
		if step%500 == 0 {
			m.Release(0)
			m.Collect(pool)
		}
		if step%70 == 0 {
			var before []table
			for _, f := range pool {
				before = append(before, tableOf(m, f))
			}
			m.Release(0)
			m.Sift(1<<20, pool)
			if !slices.EqualFunc(pool, before, func(f Ref, was table) bool { return tableOf(m, f) == was }) {
				t.Fatalf("step %d: sifting changed a function", step)
			}
		}
	}
}

// separatedEquality takes about 2^width nodes.
func separatedEquality(m *Manager, width int) Ref {
	all := True
	for i := range width {
		all = m.And(all, m.Iff(m.Var(Var(2*i)), m.Var(Var(2*(width+i)))))
	}
	return all
}

func TestSiftingBringsEqualBitsTogether(t *testing.T) {
	const width = 10
	m := New(limit.NewMeter(t.Context(), 0))
	equal := separatedEquality(m, width)
	m.Release(0)
	m.Sift(1<<30, []Ref{equal})
	if size := m.Size(equal); size > 4*width || separatedEquality(m, width) != equal {
		t.Errorf("got %d nodes, want at most %d, and the same diagram when it is built again", size, 4*width)
	}
}

func TestWorkAndMemoryAreBounded(t *testing.T) {
	m := New(limit.NewMeter(t.Context(), 1<<20))
	if !m.Within(5000, func() { separatedEquality(m, 4) }) || m.Within(5000, func() { separatedEquality(m, 40) }) {
		t.Error("Within must finish a small diagram, and give up on a huge one")
	}
	err := func() (err error) {
		defer limit.Catch(&err)
		separatedEquality(m, 40)
		return nil
	}()
	if !limit.IsReached(err) {
		t.Errorf("got %v, want the memory limit", err)
	}
}
