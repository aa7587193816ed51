package dot

// This file lays a graph out without Graphviz. Nodes stand in columns by their distance from a start. An edge's label
// is a row of the box that it leaves, so labels never overlap, however the edges cross.

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Picture is in pixels, for a monospaced font of 12.
type Picture struct {
	Width, Height int
	Boxes         []*Box
	Arrows        []Arrow
	Omitted       int // nodes
}

type Box struct {
	Node
	X, Y, Width, Height int
	Rows                []Row
}

// A Row is a line of a box. Its Y is the baseline within the box.
type Row struct {
	Text, Whole string
	Y           int
	IsExit      bool
}

type Arrow struct {
	Path   string // as in SVG
	Dashed bool
}

const (
	mostBoxes, mostRows, mostLetters = 60, 16, 60

	rowHeight, letterWidth, padding = 17, 7.3, 8
	columnGap, boxGap               = 70, 24
)

// Draw lays out the nodes that are nearest to a start.
func (g *Graph) Draw() *Picture {
	exits := make([][]Edge, len(g.Nodes))
	for _, e := range g.Edges {
		exits[e.From] = append(exits[e.From], e)
	}
	p, boxes, top := &Picture{}, make([]*Box, len(g.Nodes)), boxGap
	for start, n := range g.Nodes {
		if !n.Initial || boxes[start] != nil {
			continue
		}
		for x, column := boxGap, []int{start}; len(column) > 0; {
			var next []int
			y, width := top, 0
			for _, i := range column {
				if boxes[i] != nil || len(p.Boxes) == mostBoxes {
					continue
				}
				b := newBox(i, g.Nodes[i], exits[i])
				b.X, b.Y, boxes[i], p.Boxes = x, y, b, append(p.Boxes, b)
				y, width = y+b.Height+boxGap, max(width, b.Width)
				for _, e := range exits[i] {
					next = append(next, e.To)
				}
			}
			x, column = x+width+columnGap, next
			p.Width, p.Height = max(p.Width, x-columnGap), max(p.Height, y)
		}
		top = p.Height + boxGap
	}
	for i, from := range boxes {
		for row, group := range byLabel(exits[i]) {
			for _, e := range group {
				if to := boxes[e.To]; from != nil && to != nil && to != from && row < mostRows {
					p.Arrows = append(p.Arrows, Arrow{from.curve(row, to), e.Dashed})
				}
			}
		}
	}
	p.Omitted = len(g.Nodes) - len(p.Boxes)
	return p
}

// byLabel gathers adjacent edges that have one label: the outcomes of a move.
func byLabel(edges []Edge) (groups [][]Edge) {
	for i, e := range edges {
		if i == 0 || !slices.Equal(e.Label, edges[i-1].Label) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], e)
	}
	return groups
}

func newBox(index int, n Node, exits []Edge) *Box {
	b := &Box{Node: n, Height: padding}
	add := func(lines, suffixes []string, isExit bool) {
		for i, whole := range lines[:min(len(lines), mostRows+1)] {
			text := whole
			if utf8.RuneCountInString(text) > mostLetters {
				text = fmt.Sprintf("%.*s…", mostLetters, text)
			}
			if text += suffixes[i]; i == mostRows {
				text, whole = fmt.Sprintf("and %d more", len(lines)-i), strings.Join(lines[i:], "\n")
			}
			b.Rows = append(b.Rows, Row{text, whole, b.Height + padding, isExit})
			b.Width, b.Height = max(b.Width, 2*padding+int(letterWidth*float64(utf8.RuneCountInString(text)))), b.Height+rowHeight
		}
	}
	label := slices.Insert(slices.Clone(n.Label), 0, fmt.Sprintf("[%d]", index))
	add(label, make([]string, len(label)), false)
	var moves, targets []string
	for _, group := range byLabel(exits) {
		to := " ⇒"
		for _, e := range group {
			to += fmt.Sprintf(" [%d]", e.To)
		}
		moves, targets = append(moves, strings.Join(group[0].Label, "; ")), append(targets, fmt.Sprintf("%.40s", to))
	}
	add(moves, targets, true)
	return b
}

// curve leads from a box's nth exit to the top row of another.
func (b *Box) curve(exit int, to *Box) string {
	row := b.Rows[slices.IndexFunc(b.Rows, func(r Row) bool { return r.IsExit })+exit]
	x1, y1, x2, y2 := b.X+b.Width, b.Y+row.Y-rowHeight/4, to.X, to.Y+rowHeight*3/4
	out, in := columnGap/2, -columnGap/2
	switch {
	case to.X == b.X:
		x1, out, in = b.X, -boxGap, -boxGap
	case to.X < b.X:
		x1, x2, y2, out, in = b.X, to.X+to.Width, y2-padding/2, -out, -in
	}
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, x1+out, y1, x2+in, y2, x2, y2)
}
