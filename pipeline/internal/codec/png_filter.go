package codec

import "errors"

// PNG's row filters.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// unfilter restores a row in place. step is the bytes in a pixel.
func unfilter(filter byte, line, above []byte, step int) error {
	above = above[:len(line)]
	switch filter {
	case filterNone:
	case filterSub:
		for i := step; i < len(line); i++ {
			line[i] += line[i-step]
		}
	case filterUp:
		for i := range line {
			line[i] += above[i]
		}
	case filterAverage:
		for i := range step {
			line[i] += above[i] / 2
		}
		for i := step; i < len(line); i++ {
			line[i] += byte((int(line[i-step]) + int(above[i])) / 2)
		}
	case filterPaeth:
		for i := range step {
			line[i] += above[i]
		}
		for i := step; i < len(line); i++ {
			line[i] += paeth(line[i-step], above[i], above[i-step])
		}
	default:
		return errors.New("bad filter type")
	}
	return nil
}

// paeth returns whichever neighbour is nearest to left + up - corner, in a form
// that compiles without branches.
func paeth(left, up, corner byte) byte {
	a, b, c := int(left), int(up), int(corner)
	low, high := min(a, b), max(a, b)
	threshold := 3*c - a - b
	if high <= threshold {
		c = low
	}
	if threshold <= low {
		c = high
	}
	return byte(c)
}

// subtractRows sets out to a minus b, byte by byte.
func subtractRows(out, a, b []byte) {
	for i := range out {
		out[i] = a[i] - b[i]
	}
}
