package chain

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
)

// A Config gives the size of the ledger.
type Config struct {
	Nodes         int // how many mine, each with its own view
	Forks         int // the most blocks that one fork can replace
	Confirmations int // how many blocks make a transaction final, its own included
}

func (c Config) String() string {
	return fmt.Sprintf("nodes=%d,forks=%d,confirmations=%d", c.Nodes, c.Forks, c.Confirmations)
}

// ParseConfig reads "nodes=N,forks=F,confirmations=K", in which any key may be left out.
func ParseConfig(text string) (Config, error) {
	const most = 255
	config := Config{Nodes: 2, Forks: 1, Confirmations: 2}
	fields := map[string]*int{"nodes": &config.Nodes, "forks": &config.Forks, "confirmations": &config.Confirmations}
	source, column, seen := diag.NewFile("<--chain>", text), 1, map[string]bool{}
	for item := range strings.SplitSeq(text, ",") {
		key, value, hasValue := strings.Cut(item, "=")
		keyPos, valuePos := source.At(1, column), source.At(1, column+utf8.RuneCountInString(key)+1)
		column += utf8.RuneCountInString(item) + 1
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		least := 1
		if key == "forks" {
			least = 0
		}
		switch n, err := strconv.ParseUint(value, 10, 16); {
		case strings.TrimSpace(text) == "":
		case fields[key] == nil:
			return config, diag.Errorf(keyPos, "unknown key %q", key).WithHint("write nodes=N,forks=F,confirmations=K").Suggest(key, maps.Keys(fields))
		case seen[key]:
			return config, diag.Errorf(keyPos, "%s is given twice", key)
		case !hasValue || err != nil || int(n) < least || n > most:
			return config, diag.Errorf(valuePos, "%s must be a number from %d to %d", key, least, most)
		default:
			*fields[key], seen[key] = int(n), true
		}
	}
	return config, nil
}
