package preview

import "image"

// Channel is the side of a picture that is shown.
type Channel int

// The channels.
const (
	Colour     Channel = iota
	Alpha              // as grey: black is clear and white is solid
	Difference         // from the original: black is none, then red, yellow and white
)

// Lens turns a picture's pixels into the ones to show.
type Lens struct {
	Channel Channel
	// Gain multiplies a Difference.
	Gain int
	// Data means that alpha is not opacity, so it hides no colour.
	Data bool
	// Premultiplied means that the picture's colour is, though not its original's. Colour over
	// its alpha is added to the ground, as a GPU adds it.
	Premultiplied bool
}

// rows gives the pixels of row y from left to right. They are
// good until the next call.
type rows func(y, left, right int) []uint8

func rowsOf(src *image.NRGBA) rows {
	return func(y, left, right int) []uint8 { return src.Pix[y*src.Stride+left*4 : y*src.Stride+right*4] }
}

// rows works a row at a time, so that no lens costs a second picture's memory.
func (l Lens) rows(picture, original *image.NRGBA) rows {
	plain := rowsOf(picture)
	if l.Channel == Colour && !l.Data {
		return plain
	}
	if original == nil {
		original = picture
	}
	var line []uint8
	return func(y, left, right int) []uint8 {
		line = append(line[:0], plain(y, left, right)...)
		was := rowsOf(original)(y, left, right)
		for i := 0; i < len(line); i += 4 {
			p := line[i : i+4 : i+4]
			switch l.Channel {
			case Colour:
			case Alpha:
				p[0], p[1], p[2] = p[3], p[3], p[3]
			case Difference:
				p[0], p[1], p[2] = differenceColour(l.gap(p, was[i:i+4]) * max(1, l.Gain))
			}
			p[3] = 255
		}
		return line
	}
}

// gap is the largest difference between two pixels, in levels. Unless alpha is
// data, colour counts as it shows over black or over white, as in the contest.
func (l Lens) gap(p, q []uint8) int {
	if [4]uint8(p) == [4]uint8(q) && !l.Premultiplied {
		return 0
	}
	lost := int(p[3]) - int(q[3])
	worst := max(lost, -lost)
	for c := range 3 {
		plain := int(p[c]) - int(q[c])
		if l.Data {
			worst = max(worst, plain, -plain)
			continue
		}
		shown := p[c]
		if !l.Premultiplied {
			shown = scaled(shown, p[3])
		}
		overBlack := int(shown) - int(scaled(q[c], q[3]))
		worst = max(worst, overBlack, -overBlack, overBlack-lost, lost-overBlack)
	}
	return worst
}

func differenceColour(level int) (r, g, b uint8) {
	band := func(start int) uint8 { return uint8(min(max(level*3-start, 0), 255)) }
	return band(0), band(255), band(510)
}
