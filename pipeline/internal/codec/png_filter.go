package codec

import (
	"encoding/binary"
	"errors"
)

// PNG's row filters.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// highBits lets the bytes of a word be added or subtracted with no carry
// between them.
const highBits = 0x8080808080808080

func addBytes(a, b uint64) uint64      { return (a&^highBits + b&^highBits) ^ (a^b)&highBits }
func subtractBytes(a, b uint64) uint64 { return ((a | highBits) - b&^highBits) ^ (a^^b)&highBits }

// unfilter restores a row in place. step is the bytes in a pixel.
func unfilter(filter byte, line, above []byte, step int) error {
	above = above[:len(line)]
	switch filter {
	case filterNone:
	case filterSub:
		addLeft(line, step)
	case filterUp:
		addAbove(line, above)
	case filterAverage:
		for i := range step {
			line[i] += above[i] / 2
		}
		for i := step; i < len(line); i++ {
			line[i] += byte((int(line[i-step]) + int(above[i])) / 2)
		}
	case filterPaeth:
		addPaeth(line, above, step)
	default:
		return errors.New("bad filter type")
	}
	return nil
}

func addLeft(line []byte, step int) {
	if step != 4 {
		for i := step; i < len(line); i++ {
			line[i] += line[i-step]
		}
		return
	}
	var left uint64
	for ; len(line) >= 4; line = line[4:] {
		left = addBytes(left, uint64(binary.LittleEndian.Uint32(line)))
		binary.LittleEndian.PutUint32(line, uint32(left))
	}
}

func addAbove(line, above []byte) {
	for ; len(line) >= 8 && len(above) >= 8; line, above = line[8:], above[8:] {
		binary.LittleEndian.PutUint64(line, addBytes(binary.LittleEndian.Uint64(line), binary.LittleEndian.Uint64(above)))
	}
	for i := range line {
		line[i] += above[i]
	}
}

func addPaeth(line, above []byte, step int) {
	if step != 4 {
		addAbove(line[:step], above)
		for i := step; i < len(line); i++ {
			line[i] += paeth(line[i-step], above[i], above[i-step])
		}
		return
	}
	var left, corner uint32
	for ; len(line) >= 4 && len(above) >= 4; line, above = line[4:], above[4:] {
		up := binary.LittleEndian.Uint32(above)
		// Where the row above is flat, as round a sprite, the choice is left.
		guess := left
		if up != corner {
			guess = 0
			for shift := 0; shift < 32; shift += 8 {
				guess |= uint32(paeth(byte(left>>shift), byte(up>>shift), byte(corner>>shift))) << shift
			}
		}
		left = uint32(addBytes(uint64(guess), uint64(binary.LittleEndian.Uint32(line))))
		corner = up
		binary.LittleEndian.PutUint32(line, left)
	}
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
	for ; len(out) >= 8 && len(a) >= 8 && len(b) >= 8; out, a, b = out[8:], a[8:], b[8:] {
		binary.LittleEndian.PutUint64(out, subtractBytes(binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)))
	}
	for i := range out {
		out[i] = a[i] - b[i]
	}
}
