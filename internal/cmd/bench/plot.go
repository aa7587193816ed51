package main

import (
	"fmt"
	"math"
	"slices"
)

// A curve is the seconds that one tool took on each instance that it finished.
type curve struct {
	name, colour string
	seconds      []float64
}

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
	svg := []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="630" height="350" font-family="sans-serif" font-size="13">` + "\n" +
		`<rect width="630" height="350" fill="white"/><text x="335" y="340" text-anchor="middle">instances finished within that time each</text>` + "\n")
	for power := float64(shortest); power <= longest; power++ {
		svg = fmt.Appendf(svg, `<path d="M%g %.1fH%g" stroke="#ddd"/><text x="%g" y="%.1f" text-anchor="end">%g s</text>`+"\n", left, y(power), right, left-8, y(power)+4, math.Pow(10, power))
	}
	for count := 0; count <= most; count += 5 * (1 + most/60) {
		svg = fmt.Appendf(svg, `<text x="%.1f" y="%g" text-anchor="middle">%d</text>`+"\n", x(count), bottom+18, count)
	}
	for i, c := range curves {
		svg = fmt.Appendf(svg, `<text x="%g" y="%g" fill="%s">%s</text><polyline fill="none" stroke="%[3]s" stroke-width="2" points="`, left+10, top+20+18*float64(i), c.colour, c.name)
		for rank, seconds := range slices.Sorted(slices.Values(c.seconds)) {
			svg = fmt.Appendf(svg, "%.1f,%.1f ", x(rank+1), y(math.Log10(seconds)))
		}
		svg = append(svg, "\"/>\n"...)
	}
	return append(svg, "</svg>\n"...)
}
