package random

import (
	"fmt"
	"strings"
)

// Vitamin returns an explicit game of two agents, whose rows may lack some profiles, and properties for it.
func Vitamin(seed int) (game string, properties []string) {
	const states = 4
	r := New(seed)
	var rows, labels, wallets []string
	for state := range states {
		cells := make([][]string, states)
		for i, profile := range []string{"I|I", "I|A", "A|I", "A|A", "D2|I", "D2|A"} {
			if target := r.IntN(states); i == 0 || !r.OneIn(4) {
				cells[target] = append(cells[target], profile)
			}
		}
		var row []string
		for _, cell := range cells {
			if row = append(row, strings.Join(cell, ",")); cell == nil {
				row[len(row)-1] = "0"
			}
		}
		rows, labels = append(rows, strings.Join(row, " ")), append(labels, fmt.Sprint(r.IntN(2), r.IntN(2)))
		wallets = append(wallets, fmt.Sprintf("s%d: %d %d", state, r.IntN(4), r.IntN(4)))
	}
	for range 3 {
		coalition := "<<" + Pick(r, "1", "2", "1,2") + Pick(r, "", " : wallet(1) >= 2") + ">> "
		properties = append(properties, Pick(r, "", "AG ", "EF ")+coalition+Pick(r, "X p", "F (p & q)", "G (p | q)", "(p U q)"))
	}
	return fmt.Sprintf("Transition\n%s\nName_State\ns0 s1 s2 s3\nInitial_State\ns0\nAtomic_propositions\np q\nLabelling\n%s\nNumber_of_agents\n2\nWallets\n%s\n",
		strings.Join(rows, "\n"), strings.Join(labels, "\n"), strings.Join(wallets, "\n")), properties
}
