// Package dot writes graphs for Graphviz.
package dot

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

// A Graph is directed. Its labels are lists of lines of plain text.
type Graph struct {
	Name  string
	Nodes []Node
	Edges []Edge
}

type Node struct {
	Label   []string
	Cluster string // the nodes of one cluster are adjacent
	Initial bool
	Marked  bool // an end that matters: a goal, or a violation
}

// An Edge joins two nodes, by index.
type Edge struct {
	From, To int
	Label    []string
	Dashed   bool
}

// Graphviz reads backslash escapes and HTML entities even in a quoted string.
var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func quote(lines ...string) string {
	const mostLines, longest = 40, 200
	var shown []string
	for _, line := range lines[:min(len(lines), mostLines)] {
		if runes := []rune(line); len(runes) > longest {
			line = string(runes[:longest]) + "..."
		}
		shown = append(shown, escapes.Replace(diag.Printable(line)))
	}
	if len(lines) > mostLines {
		shown = append(shown, fmt.Sprintf("and %d more", len(lines)-mostLines))
	}
	return `"` + strings.Join(shown, `\n`) + `"`
}

// Text returns the graph in the DOT language.
func (g *Graph) Text() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "digraph %s {\n  node [shape=box, style=rounded];\n", quote(g.Name))
	for i, n := range g.Nodes {
		indent := "  "
		if n.Cluster != "" {
			if indent = "    "; i == 0 || g.Nodes[i-1].Cluster != n.Cluster {
				fmt.Fprintf(&out, "  subgraph cluster_%d {\n    label=%s;\n", i, quote(n.Cluster))
			}
		}
		fmt.Fprintf(&out, "%sn%d [label=%s%s%s];\n", indent, i, quote(n.Label...), when(n.Initial, ", penwidth=3"), when(n.Marked, ", peripheries=2"))
		if n.Cluster != "" && (i+1 == len(g.Nodes) || g.Nodes[i+1].Cluster != n.Cluster) {
			out.WriteString("  }\n")
		}
	}
	for _, e := range g.Edges {
		attributes := when(len(e.Label) > 0, " [label="+quote(e.Label...)+"]") + when(e.Dashed, " [style=dashed]")
		fmt.Fprintf(&out, "  n%d -> n%d%s;\n", e.From, e.To, attributes)
	}
	out.WriteString("}\n")
	return out.Bytes()
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
