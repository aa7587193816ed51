package main

import (
	"fmt"
	"math"
	"slices"
)

// A curve is the seconds that one tool took on each instance that it finished.
type curve struct {
	name, colour string
	isDashed     bool
	seconds      []float64
}

var colours = []string{"#0b62a4", "#c2410c", "#15803d", "#7e22ce"}

// cactus returns an SVG plot of how many instances each tool finishes within a time.
func cactus(curves ...curve) []byte {
	const left, right, top, bottom = 70.0, 600.0, 20.0, 300.0
	const shortest, longest = -2, 2 // powers of ten
	most := 1
	for _, c := range curves {
		most = max(most, len(c.seconds))
	}
	x := func(count int) float64 { return left + (right-left)*float64(count)/float64(most) }
	y := func(power float64) float64 {
		return bottom - (bottom-top)*(max(power, shortest)-shortest)/(longest-shortest)
	}
	svg := []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="800" height="350" font-family="sans-serif" font-size="13">` + "\n" +
		`<rect width="800" height="350" fill="white"/><text x="335" y="340" text-anchor="middle">instances finished within that time each</text>` + "\n")
	for power := float64(shortest); power <= longest; power++ {
		svg = fmt.Appendf(svg, `<path d="M%g %.1fH%g" stroke="#ddd"/><text x="%g" y="%.1f" text-anchor="end">%g s</text>`+"\n", left, y(power), right, left-8, y(power)+4, math.Pow(10, power))
	}
	for count := 0; count <= most; count += 1 + most/15 {
		svg = fmt.Appendf(svg, `<text x="%.1f" y="%g" text-anchor="middle">%d</text>`+"\n", x(count), bottom+18, count)
	}
	for i, c := range curves {
		stroke, row := fmt.Sprintf(`fill="none" stroke="%s" stroke-width="2"`, c.colour), top+10+20*float64(i)
		if c.isDashed {
			stroke += ` stroke-dasharray="6 4"`
		}
		svg = fmt.Appendf(svg, `<path d="M%g %gh26" %s/><text x="%g" y="%g">%s</text><polyline %[3]s points="`, right+20, row, stroke, right+54, row+4, c.name)
		for rank, seconds := range slices.Sorted(slices.Values(c.seconds)) {
			svg = fmt.Appendf(svg, "%.1f,%.1f ", x(rank+1), y(math.Log10(seconds)))
		}
		svg = append(svg, "\"/>\n"...)
	}
	return append(svg, "</svg>\n"...)
}
